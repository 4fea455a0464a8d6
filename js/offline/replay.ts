/** Steps through views that Python drew beforehand. */

import type { Intent, Scene, View } from "../protocol";
import type { ReplayData } from "./data";

export class Replay {
  private at = 0;

  constructor(private readonly data: ReplayData) {}

  view(): View {
    const view = this.data.views[this.at] as View;
    const scene = view.scene as Scene;
    const fetch = <T>(indexes: T[]) => indexes.map((index) => this.data.pool[Number(index)] as T);
    const { shapes, squares, headings } = scene;
    return {
      ...view,
      sections: fetch(view.sections),
      scene: {
        ...scene,
        shapes: fetch(shapes),
        squares: fetch(squares),
        headings: fetch(headings),
      },
    };
  }

  handle(intent: Intent): void {
    const wanted = Number(intent.at ?? this.at + Number(intent.by ?? 0));
    this.at = Math.max(0, Math.min(wanted, this.data.views.length - 1));
  }
}
