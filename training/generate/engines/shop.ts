import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { micromark } from 'micromark';
import type { Engine } from './engine.js';
import type { Post } from './posts.js';
import { formatBody } from './posts.js';

/** The part of Handlebars that is used here. It is installed with the engine, so its types are not available. */
interface Handlebars {
  compile(template: string): (context: object, options: { helpers: object; partials: object }) => string;
}

interface BlockOptions {
  fn(context: unknown): string;
  inverse(context: unknown): string;
}

/** The template helpers that expressCart's server would register. */
const createHelpers = (theme: string) => ({
  ifCond(this: unknown, left: unknown, operator: string, right: unknown, options: BlockOptions) {
    const isTrue = { '==': left === right, '!=': left !== right, '>': Number(left) > Number(right) }[
      operator
    ];
    return isTrue ? options.fn(this) : options.inverse(this);
  },
  isNull(this: unknown, value: unknown, options: BlockOptions) {
    return value ? options.inverse(this) : options.fn(this);
  },
  getTheme: (view: string) => `themes/${theme}/${view}`,
  currencySymbol: String,
  formatAmount: String,
  fixTags: String,
  snip: (text = '') => text.slice(0, 155),
  perRowClass: () => 'col-md-4 product-item',
  helperMissing: () => '',
});

const toProduct = (post: Post) => ({
  productTitle: post.title,
  productPermalink: post.slug,
  productPrice: `${post.introduction.length}.95`,
  productImage: `/uploads/${post.slug}.jpg`,
  productDescription: micromark(formatBody({ ...post, sections: post.sections.slice(0, 2) })),
});

/** Renders the storefront theme directly, because the shop's server needs MongoDB, which Debian lacks. */
export const EXPRESS_CART: Engine = {
  name: 'express-cart',
  themes: ['Cloth'],
  npmPackages: ['express-cart@1.1.17', 'handlebars@4.7.8'],
  renderSite({ theme, posts, packagesDirectory }) {
    const handlebars: Handlebars = createRequire(join(packagesDirectory, 'package.json'))('handlebars');
    const readView = (name: string) =>
      readFileSync(join(packagesDirectory, 'node_modules/express-cart/views', `${name}.hbs`), 'utf8');
    const helpers = createHelpers(theme);
    const partials = Object.fromEntries(
      [helpers.getTheme('cart'), helpers.getTheme('front-menu'), 'partials/confirmModal'].map((name) => [
        name,
        readView(name),
      ]),
    );
    const [{ tags, replies }] = posts;
    const shop = {
      config: { cartTitle: 'Store', currencySymbol: '$', theme, footerHtml: `<p>${replies[0].text}</p>` },
      menu: { items: posts.map(({ tags: [tag] }) => ({ title: tag, link: `/category/${tag}` })) },
      showFooter: true,
      // The translation function.
      __: String,
    };
    const renderView = (name: string, context: object) =>
      handlebars.compile(readView(name))({ ...shop, ...context }, { helpers, partials });
    const renderPage = (view: string, title: string, context: object) =>
      renderView('layouts/layout', { ...context, title, body: renderView(helpers.getTheme(view), context) });
    const productPages = posts.slice(1).map((post) => ({
      html: renderPage('product', post.title, {
        result: toProduct(post),
        productDescription: post.introduction,
      }),
      path: `product/${post.slug}`,
      content: '.product-title, .product-price, .body_text',
    }));
    const category = {
      filtered: true,
      paginateUrl: 'category',
      searchTerm: tags[0],
      results: posts.map(toProduct),
    };
    const categoryPage = {
      html: renderPage('index', tags[0], category),
      path: `category/${tags[0]}`,
      content: '.product-results, .product-title, .product-price',
    };
    return [categoryPage, ...productPages];
  },
};
