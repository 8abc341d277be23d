/** One file's line in the upload dialog, from its first byte to its link. */

import { setIcon, stamp } from "../dom.js";
import { roughly, size } from "../format.js";

/** What to show while the file is on its way. */
function describeTransfer({ state, reason, file, bytesSent, speed }) {
  const percent = (100 * bytesSent) / (file.size || 1);
  const amount = `${size(bytesSent)} of ${size(file.size)}`;
  const pace = speed > 0 ? ` · ${size(speed)}/s · ${roughly((file.size - bytesSent) / speed)} left` : "";
  const running = ["pause", "cancel"];
  return {
    waiting: { tone: "idle", icon: "clock", percent, detail: `Waiting · ${amount}`, buttons: running },
    sending: { tone: "busy", icon: "upload", percent, detail: `Uploading · ${amount}${pace}`, buttons: running },
    stalled: { tone: "warn", icon: "clock", percent, detail: reason, buttons: running },
    paused: { tone: "idle", icon: "pause", percent, detail: `Paused · ${amount}`, buttons: ["resume", "cancel"] },
    refused: { tone: "bad", icon: "warning", detail: reason, buttons: ["retry", "cancel"] },
    sent: { tone: "idle", icon: "clock", detail: "Uploaded.", hasLink: true },
  }[state];
}

/** What to show once the server has it. */
function describeStatus({ status, message, progress, warnings, eta_seconds: eta }) {
  if (status === "failed") return { tone: "bad", icon: "warning", detail: message };
  if (status === "completed") {
    return { tone: warnings.length ? "warn" : "good", icon: "check", detail: [message, ...warnings].join(" "), hasLink: true };
  }
  const detail = eta === null ? message : `${message} Ready in about ${roughly(eta)}.`;
  if (status === "queued") return { tone: "idle", icon: "clock", detail, hasLink: true };
  return { tone: "busy", icon: "film", percent: progress, detail, hasLink: true };
}

export class Row {
  element = stamp("transfer");
  status = null; // The video's, as last polled.
  newVisibility = null; // To set once it has arrived, since an upload's metadata cannot change.

  constructor(transfer) {
    this.transfer = transfer;
    this.#part("strong").textContent = transfer.file.name;
    this.#part("progress").ariaLabel = transfer.file.name;
    for (const [name, action] of Object.entries({ pause: "pause", resume: "resume", retry: "resume", cancel: "cancel" })) {
      this.#part(`[name=${name}]`).addEventListener("click", () => {
        transfer[action]();
        // The button has just gone. The focus must not go with it.
        (this.element.isConnected ? this.#part("button:not([hidden])") : document.querySelector("#upload input")).focus();
      });
    }
  }

  get isFollowed() {
    return this.transfer.state === "sent" && !["completed", "failed"].includes(this.status?.status);
  }

  draw() {
    if (this.transfer.state === "cancelled") return this.element.remove();
    const look = this.status ? describeStatus(this.status) : describeTransfer(this.transfer);
    const { tone, icon, percent, detail, buttons = [], hasLink = false } = look;
    this.element.className = `transfer ${tone}`;
    this.element.dataset.state = this.status?.status ?? this.transfer.state;
    setIcon(this.#part(".mark"), icon);
    this.#part(".detail").textContent = detail;
    this.#part(".percent").textContent = percent === undefined ? "" : `${Math.floor(percent)}%`;
    Object.assign(this.#part("progress"), { hidden: percent === undefined, value: percent ?? 0 });
    for (const button of this.element.querySelectorAll("[name]")) button.hidden = !buttons.includes(button.name);

    const [link, copy] = [this.#part(".link"), this.#part("[data-copy]")];
    link.hidden = copy.hidden = !hasLink;
    if (hasLink && !link.href) {
      const origin = this.element.closest("dialog").dataset.origin;
      link.href = link.textContent = copy.dataset.copy = `${origin}/watch/${this.transfer.videoId}`;
    }
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }
}
