import { useCallback, useState } from 'react';

export interface Size {
  width: number;
  height: number;
}

/** A ref for an element, and that element's size once it has one. */
export function useSize() {
  const [size, setSize] = useState<Size>();
  const measure = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const read = () => {
      const { clientWidth: width, clientHeight: height } = element;
      // A hidden editor has no size, and keeps the last.
      if (width > 0) setSize((old) => (old?.width === width && old.height === height ? old : { width, height }));
    };
    const observer = new ResizeObserver(read);
    observer.observe(element);
    read();
    return () => observer.disconnect();
  }, []);
  return [measure, size] as const;
}
