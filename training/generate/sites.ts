/** A site that a Debian 12 package ships as HTML. */
export interface PackagedSite {
  readonly packageName: string;
  /** Determines the fold. A generator that `manuals` also has must have the same name. */
  readonly generator: string;
  /** A glob of the site's pages in the package. */
  readonly files: string;
  /** Selects the generator's content container. */
  readonly container: string;
  /** Selects the navigation inside the container. */
  readonly navigation?: string;
}

type SiteRow = [
  packageName: string,
  generator: string,
  files: string,
  container: string,
  navigation?: string,
];

const SITE_ROWS: SiteRow[] = [
  [
    'apache2-doc',
    'httpd',
    '**/manual/{en,fr,ja}/{,mod/}*.html',
    '#page-content',
    '#quickview, .toplang, .top',
  ],
  [
    'cppreference-doc-en-html',
    'mediawiki',
    '**/en/cpp/*/*.html',
    '#mw-content-text',
    '.t-navbar, .editsection',
  ],
  [
    'debian-handbook',
    'docbook',
    '**/{ar-MA,de-DE,ja-JP,ru-RU,zh-CN}/*.html',
    'body',
    '#banner, #title, .docnav',
  ],
  ['erlang-doc', 'erl_docgen', '**/{stdlib,kernel,ssl}-*/doc/html/*.html', '#content', '.footer'],
  ['exim4-doc-html', 'exim', '**/ch-*.html', '#chapter'],
  ['gitmagic', 'docbook', '**/html/ch*.html', '.content'],
  ['ikiwiki', 'ikiwiki', '**/html/**/*.html', '#content', '.feedlink, .actions'],
  ['libbatteries-ocaml-doc', 'ocamldoc', '**/api/Bat*.html', 'body', '.navbar'],
  ['libboost1.74-doc', 'docbook', '**/doc/html/*/*.html', 'body > :is(.section, .refentry, .chapter)'],
  ['libcairo2-doc', 'docbook', '**/cairo-*.html', '.refentry, .chapter'],
  ['libghc-aeson-doc', 'haddock', '**/html/Data*.html', '#content', '#table-of-contents, .link, .selflink'],
  [
    'libpango1.0-doc',
    'gi-docgen',
    '**/Pango/{class,struct,enum,pango_,method.Layout.}*.html',
    '#main',
    '#toc',
  ],
  ['libreoffice-help-en-us', 'libreoffice', '**/{swriter,scalc}/{guide,01}/*.html', '#DisplayArea'],
  ['lua-penlight-dev', 'ldoc', '**/{libraries,classes,manual}/*.html', '#content'],
  ['mkdocs-doc', 'mkdocs', '**/html/*/*.html', '[role=main]'],
  ['nim-doc', 'nim', '**/html/*.html', '#content', '.link-seesrc'],
  ['python-djangorestframework-doc', 'mkdocs', '**/html/*/*/index.html', '#main-content', 'a.github'],
  ['python-markdown-doc', 'mkdocs', '**/docs/**/*.html', '[role=main]'],
  ['python-structlog-doc', 'sphinx', '**/html/*.html', '[role=main]'],
  ['python-typer-doc', 'mkdocs', '**/html/**/index.html', '[role=main]'],
  ['qtbase5-doc-html', 'qdoc', '**/qtcore/*.html', '.mainContent', '.sidebar, .naviNextPrevious'],
  [
    'racket-doc',
    'scribble',
    '**/{guide,reference}/*.html',
    '.main',
    '.navsettop, .navsetbottom, .versionbox',
  ],
  ['sqlite3-doc', 'sqlite', '**/sqlite3/{,releaselog/,c3ref/}*.html', 'body', 'body > .nosearch, .fancy_toc'],
  ['tomcat10-docs', 'xdoc', '**/docs/{,config/}*.html', '#content'],
  ['yard-doc', 'yard', '**/doc/YARD/**/*.html', '#content', '.summary_toggle, .inheritanceTree'],
];

export const PACKAGED_SITES: readonly PackagedSite[] = SITE_ROWS.map(
  ([packageName, generator, files, container, navigation]) => ({
    packageName,
    generator,
    files,
    container,
    navigation,
  }),
);
