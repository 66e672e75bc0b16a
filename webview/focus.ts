export const focusOn = (selector: string) =>
  document.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });

export const focusGraph = () => focusOn('.item[tabindex="0"]');
