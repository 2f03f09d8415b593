// Keys that work anywhere on the page but in a field.

import { useLayoutEffect } from "preact/hooks";

/** The key does nothing while there is no action. */
export function useKey(key: string, action: (() => void) | undefined): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const isTyping = event.target instanceof Element && event.target.matches("input:not([type=checkbox])");
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey || event.key.toLowerCase() !== key)
        return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [key, action]);
}
