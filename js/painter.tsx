/** Paints a scene's shapes. It knows no game. */

import { h, type VNode } from "preact";
import type { Scene, Shape, Spot } from "./protocol";

export function paint(shapes: Shape[]): VNode[] {
  return shapes.map(
    ([key, role, tag, attributes, text]) =>
      h(tag, { key, class: `r-${role}`, ...attributes }, text || null) as VNode,
  );
}

/** Where a spot lies over its scene, at any size. */
export function placed(scene: Scene, { box: [x, y, width, height] }: Spot): string {
  const across = (length: number) => `${(100 * length) / scene.width}%`;
  const down = (length: number) => `${(100 * length) / scene.height}%`;
  return `left:${across(x)};top:${down(y)};width:${across(width)};height:${down(height)}`;
}
