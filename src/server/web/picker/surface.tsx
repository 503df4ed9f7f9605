import type { TargetedMouseEvent } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PageView } from '../../picker/view-types.js';
import type { Marks, RenderOptions } from './frame.js';
import { PageFrame } from './frame.js';

/** An element that is scrolled into view is this far from the edge. */
const SCROLL_MARGIN_PX = 48;

interface SurfaceProps extends RenderOptions {
  view: PageView;
  marks: Marks;
  hover: number | undefined;
  cursor: number | undefined;
  getTarget?(index: number): number;
  onRender(frame: PageFrame): void;
  onHover(index: number | undefined): void;
  onClick(index: number, isTouch: boolean): void;
  onKeyDown(event: KeyboardEvent): void;
}

/**
 * The scrolling area that shows the page. The frame itself gets no input: nothing in it can be activated, and
 * Safari would not report events from a frame without scripts.
 */
export function Surface(props: SurfaceProps) {
  const { view, isPlain, hasAssets, marks, hover, cursor, onRender, onHover, onClick, onKeyDown } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const iframe = useRef<HTMLIFrameElement>(null);
  const isTouch = useRef(false);
  const [frameDocument, setFrameDocument] = useState<Document | null>(null);
  const [frame, setFrame] = useState<PageFrame>();

  useLayoutEffect(() => {
    const [container, element] = [scroller.current, iframe.current];
    if (!frameDocument || !container || !element) return undefined;
    const rendered = new PageFrame(frameDocument, view, { isPlain, hasAssets });
    const fitFrame = () => fitToContent(element, container, rendered);
    let width = container.clientWidth;
    const observer = new ResizeObserver(() => {
      if (container.clientWidth !== width) fitFrame();
      width = container.clientWidth;
    });
    observer.observe(container);
    fitFrame();
    // Without its stylesheets, a page begins with several screens of menus.
    const startBox = rendered.getBox(rendered.findStart() ?? -1);
    container.scrollTop =
      startBox && startBox.top > container.clientHeight / 2 ? startBox.top - SCROLL_MARGIN_PX : 0;
    void rendered.waitForImages().then(fitFrame);
    setFrame(rendered);
    onRender(rendered);
    return () => observer.disconnect();
  }, [frameDocument, view, isPlain, hasAssets]);

  useEffect(() => {
    const values = marks.flatMap(([kind, indexes]) => indexes.map((index) => [index, kind] as const));
    frame?.setFlags('mark', values);
  }, [frame, marks]);
  useLayoutEffect(() => frame?.setFlags('hover', [[hover, '']]), [frame, hover]);
  useLayoutEffect(() => {
    frame?.setFlags('cursor', [[cursor, '']]);
    const box = cursor === undefined ? undefined : frame?.getBox(cursor);
    if (box && scroller.current) scrollToBox(scroller.current, box);
  }, [frame, cursor]);

  const findTarget = ({ clientX, clientY }: MouseEvent) => {
    const { left, top } = (iframe.current as HTMLElement).getBoundingClientRect();
    const index = frame?.findIndexAt(clientX - left, clientY - top);
    return index === undefined ? undefined : (props.getTarget?.(index) ?? index);
  };
  const clickTarget = (event: TargetedMouseEvent<HTMLElement>) => {
    // A click on the scroll bar has the container as its target.
    const index = event.target === event.currentTarget ? undefined : findTarget(event);
    if (index !== undefined) onClick(index, isTouch.current);
  };
  return (
    <div
      ref={scroller}
      class="surface"
      role="application"
      aria-label="The fetched page. Up and Down move between elements, Left to the parent and Right to a child. Enter picks."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the application role is operated with the keyboard
      tabIndex={0}
      onPointerDown={({ pointerType }) => {
        isTouch.current = pointerType === 'touch';
      }}
      onPointerMove={(event) => event.pointerType !== 'touch' && onHover(findTarget(event))}
      onPointerLeave={() => onHover(undefined)}
      onClick={clickTarget}
      onKeyDown={onKeyDown}
    >
      <div>
        <iframe
          ref={iframe}
          title="The fetched page"
          src="frame.html"
          sandbox="allow-same-origin"
          tabIndex={-1}
          onLoad={({ currentTarget }) => setFrameDocument(currentTarget.contentDocument)}
        />
      </div>
    </div>
  );
}

/** Lays the page out in the container's size, and then enlarges the frame so that only the container scrolls. */
function fitToContent(iframe: HTMLIFrameElement, container: HTMLElement, frame: PageFrame): void {
  const setSize = ({ style }: HTMLElement, { width, height }: { width: number; height: number }) =>
    Object.assign(style, { width: `${width}px`, height: `${height}px` });
  setSize(iframe, { width: container.clientWidth, height: container.clientHeight });
  frame.flattenLayout();
  const contentSize = frame.getContentSize();
  // The wrapper keeps its size while the frame is measured, which preserves the scroll position.
  for (const element of [iframe, iframe.parentElement as HTMLElement]) setSize(element, contentSize);
}

/** Scrolls only if none of `box` is visible. `scrollIntoView` would also scroll the web page. */
function scrollToBox(container: HTMLElement, box: DOMRect): void {
  const { scrollTop, scrollLeft, clientHeight, clientWidth } = container;
  if (box.bottom <= scrollTop || box.top >= scrollTop + clientHeight - Math.min(box.height, SCROLL_MARGIN_PX))
    container.scrollTop = box.top - SCROLL_MARGIN_PX;
  if (box.right <= scrollLeft || box.left >= scrollLeft + clientWidth)
    container.scrollLeft = box.left - SCROLL_MARGIN_PX;
}
