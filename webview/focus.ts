export const focusOn = (selector: string) =>
  document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });

export const focusNode = (ref: string) => focusOn(`[data-ref="${CSS.escape(ref)}"]`);

export const focusGraph = () => focusOn('.item[tabindex="0"]');

/** VS Code focuses the page and nothing in it. This hands that on to the graph, so that the arrow keys work at once. */
export function focusGraphOnArrival() {
  const handOn = () =>
    requestAnimationFrame(() => document.hasFocus() && document.activeElement === document.body && focusGraph());
  handOn();
  window.addEventListener('focus', handOn);
  return () => window.removeEventListener('focus', handOn);
}
