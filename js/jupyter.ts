/** What JupyterLab and Notebook 7 let a widget see. Other hosts have none of it. */

import type { AnyModel } from "@anywidget/types";

export interface Output {
  output_type: string;
  data: Record<string, unknown>;
  metadata: { quetwidgets?: { picture?: string } };
}

export interface Outputs {
  length: number;
  get(index: number): Pick<Output, "metadata">;
  set(index: number, output: Output): void;
}

interface Manager {
  kernel?: { status: string; hasComm?(id: string): boolean } | null;
  context?: { model?: { cells?: Iterable<{ outputs?: Outputs }> } | null };
}

const managerOf = (model: AnyModel): Manager => (model.widget_manager as Manager | undefined) ?? {};

/** The outputs of each code cell of the notebook that holds this widget. */
export function outputsOf(model: AnyModel): Outputs[] | undefined {
  const cells = managerOf(model).context?.model?.cells;
  return cells && [...cells].flatMap((cell) => cell.outputs ?? []);
}

/** How the kernel that made this widget is doing, if the host knows. */
export function kernelState(model: AnyModel, comm?: string): "gone" | "working" | undefined {
  const { kernel } = managerOf(model);
  if (kernel === null || kernel?.status === "dead") return "gone";
  if (comm && kernel?.hasComm?.(comm) === false) return "gone";
  return kernel?.status === "busy" ? "working" : undefined;
}

interface WidgetModel {
  comm?: { on_msg(handle: (message: unknown) => void): void };
  _handle_comm_msg?(message: unknown): Promise<void>;
}

/**
 * If a widget takes over two seconds to load, as on a busy machine, anywidget drops each message
 * to it from then on. Let them go to ipywidgets' own handler instead. A view's hello catches up.
 */
export function revive(model: AnyModel): void {
  // Only a stand-in is handed to us, but `set` returns the model itself.
  const real = model.set("_esm", model.get("_esm")) as unknown as WidgetModel | undefined;
  real?._handle_comm_msg?.({ content: { data: {} } })?.catch(() => {
    const plain: WidgetModel = Object.getPrototypeOf(Object.getPrototypeOf(real));
    real.comm?.on_msg((message) => plain._handle_comm_msg?.call(real, message));
  });
}
