/** A view is replaced whole, but little of it changes. Preact skips a node that it has seen before. */

import type { VNode } from "preact";
import { useRef } from "preact/hooks";

export type Reuse = (data: unknown, make: () => VNode) => VNode;

/** Gives the last render's node for equal data. `make` must depend on that data alone. */
export function useReuse(): Reuse {
  const nodes = useRef(new Map<string, VNode>());
  const [old, kept] = [nodes.current, new Map<string, VNode>()];
  nodes.current = kept;
  return (data, make) => {
    const signature = JSON.stringify(data);
    const node = old.get(signature) ?? make();
    kept.set(signature, node);
    return node;
  };
}
