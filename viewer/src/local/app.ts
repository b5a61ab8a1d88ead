/** An `App` whose world runs in a worker in this browser. The element and an exported site both use it. */

import type { WorldEvent } from "../package/types";
import { App } from "../app";
import { button, saveFile } from "../ui/dom";
import { MistakesPanel } from "../ui/mistakes";
import type { Notice } from "../ui/notice";
import type { MountPoint } from "../mount-point";
import { LocalHost } from "./host";
import type { WorldConfig, Failure } from "./messages";
import { SaveStore } from "./store";

/** How a `LocalApp` reports to the element or the site that created it. */
export interface LocalAppCallbacks {
  onEvents?(events: readonly WorldEvent[]): void;
  onFailure?(failure: Failure): void;
  /** Starts the world again, after a save that could not be opened has been set aside. */
  reopen(): void;
}

export class LocalApp {
  host!: LocalHost;
  private readonly app: App;
  private readonly mistakes = new MistakesPanel("This world has mistakes.");

  /** Starts suspended, and gets no frames until `host.enter` is called. */
  constructor(worker: Worker, module: WebAssembly.Module, config: WorldConfig, mountPoint: MountPoint, callbacks: LocalAppCallbacks) {
    const onFailure = (failure: Failure) => {
      this.app.element.dataset.state = "failed";
      mountPoint.notice.hide();
      if (failure.mistakes.length) this.mistakes.show(failure.message);
      else showFailure(mountPoint.notice, failure, () => callbacks.reopen());
      callbacks.onFailure?.(failure);
    };
    const hostCallbacks = { onFailure, onEvents: (events: readonly WorldEvent[]) => callbacks.onEvents?.(events) };
    this.app = new App((listener) => (this.host = new LocalHost(worker, module, config, listener, hostCallbacks)), mountPoint);
    this.app.setSuspended(true);
    this.app.element.after(this.mistakes.element);
  }

  /** While suspended, the simulation stops and nothing is drawn. */
  setSuspended(suspended: boolean): void {
    this.host.setSuspended(suspended);
    this.app.setSuspended(suspended);
  }

  close(): void {
    this.host.close();
    this.app.close();
    this.mistakes.element.remove();
  }
}

function showFailure(notice: Notice, { message, refused }: Failure, reopen: () => void): void {
  const recoveryButton = (label: string, work: (store: SaveStore) => Promise<void>) =>
    button(label, label, () => void SaveStore.open(refused?.save ?? "").then(work));
  const buttons = [
    recoveryButton("Export the save", async (store) => saveFile(new Blob([(await store.read())?.snapshot ?? ""]), "refused.liveling")),
    recoveryButton(`Set it aside, and ${refused?.backup ? `go back to the last backup (${refused.backup})` : "start afresh, as no backup is left"}`, (store) => store.setAside().then(reopen)),
  ];
  notice.show("broken", "This world cannot run.", message, refused === undefined ? [] : buttons);
}
