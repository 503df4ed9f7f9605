import type { ImgHTMLAttributes } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Page } from '../../../core/extract/page.js';
import { detectDirection, formatDate, joinWithDots } from '../format.js';

/** Displays `html`, which the server has sanitised. Links open in a new tab, so that the result stays visible. */
export function Content({ html }: { html: string }) {
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = container.current as HTMLElement;
    element.innerHTML = html.replaceAll('<img ', '<img loading="lazy" ');
    element.dir = detectDirection(element.textContent);
    for (const link of element.querySelectorAll('a')) {
      const href = link.getAttribute('href') ?? '';
      if (!href.startsWith('#')) link.target = '_blank';
      else link.addEventListener('click', (event) => followFootnoteLink(event, element, href));
    }
    for (const image of element.querySelectorAll('img'))
      image.addEventListener('error', () => replaceFailedImage(image));
    const formulas = element.querySelectorAll<HTMLElement>('.math');
    if (formulas.length > 0)
      void import('../math.js').then(({ renderFormula }) => formulas.forEach(renderFormula));
  }, [html]);
  return <div ref={container} class="prose" />;
}

/** Several articles on the page use the same IDs, and the URL fragment holds the job. */
function followFootnoteLink(event: Event, container: HTMLElement, href: string): void {
  event.preventDefault();
  const target = container.querySelector<HTMLElement>(`[id="${CSS.escape(href.slice(1))}"]`);
  if (!target) return;
  target.tabIndex = -1;
  target.focus();
}

function replaceFailedImage(image: HTMLImageElement): void {
  const textContent = image.alt ? `Image not loaded: ${image.alt}` : 'Image not loaded';
  image.replaceWith(
    Object.assign(document.createElement('span'), {
      className: 'failed-image',
      textContent,
      title: image.src,
    }),
  );
}

/** An image from another site. It is omitted if it has no URL or fails to load. */
export function RemoteImage({
  src,
  alt = '',
  ...attributes
}: { src?: string | null; alt?: string } & Pick<ImgHTMLAttributes, 'class'>) {
  const [failedSrc, setFailedSrc] = useState<string>();
  if (!src || src === failedSrc) return null;
  return <img {...attributes} loading="lazy" src={src} alt={alt} onError={() => setFailedSrc(src)} />;
}

/** The reading view of a page whose `content` is HTML. */
export function Article({ page }: { page: Page }) {
  const { title, authors, published, siteName, language, content } = page;
  return (
    <article class="reading" lang={language ?? undefined}>
      <header dir={detectDirection(title)}>
        {siteName && (
          <p class="kicker">
            <bdi>{siteName}</bdi>
          </p>
        )}
        {title && <h2 class="headline">{title}</h2>}
        <p class="byline">
          <bdi>{joinWithDots(authors.join(', '), formatDate(published))}</bdi>
        </p>
      </header>
      <Content html={content} />
    </article>
  );
}
