/** One file's line in the upload dialog, from its first byte to its link. */

import { confirmed } from "../admin/feedback.js";
import { element, setIcon, stamp } from "../dom.js";
import { roughly, size } from "../format.js";

/** What to show while the file is on its way. */
function describeTransfer({ state, refusal, duplicate, membership, file, bytesSent, speed: { bytesPerSecond: speed } }) {
  const percent = (100 * bytesSent) / (file.size || 1);
  const amount = `${size(bytesSent)} of ${size(file.size)}`;
  const pace = speed > 0 ? ` · ${size(speed)}/s · ${roughly((file.size - bytesSent) / speed)} left` : "";
  const joins = membership.collection && !membership.refusal ? " That video goes into the collection." : "";
  return {
    duplicate: { tone: "warn", icon: "copy", detail: `This file is already here, as “${duplicate?.title}”.${joins}`, button: "again" },
    waiting: { tone: "idle", icon: "clock", percent, detail: `Waiting · ${amount}`, button: "pause" },
    sending: { tone: "busy", icon: "upload", percent, detail: `Uploading · ${amount}${pace}`, button: "pause" },
    paused: { tone: "idle", icon: "pause", percent, detail: `Paused · ${amount}`, button: "resume" },
    refused: { tone: "bad", icon: "warning", detail: refusal, button: "retry" },
    sent: { tone: "idle", icon: "clock", detail: "Uploaded.", hasLink: true },
    cancelling: { tone: "idle", icon: "close", detail: "Cancelling…" },
  }[state];
}

/** What to show while a step waits to be tried again. */
function describeTrouble({ state, trouble, visibility, hasStoredVisibility }) {
  const pending = state === "cancelling" ? "Not cancelled yet." : hasStoredVisibility ? "" : `Not ${visibility} yet.`;
  return { tone: "warn", icon: "clock", detail: `${pending} ${trouble}`.trim() };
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

  constructor(transfer) {
    this.transfer = transfer;
    this.#part("strong").textContent = this.#part("strong").title = this.#part("progress").ariaLabel = transfer.path;
    this.#part(".buttons").addEventListener("click", ({ target }) => {
      const name = target.closest("[name]")?.name;
      if (name) this.#act(name);
    });
  }

  /** Whether the server may have news of its video. A pause can come too late to stop there being one. */
  get isFollowed() {
    const { state, id } = this.transfer;
    if (state === "paused") return Boolean(id);
    return state === "sent" && !["completed", "failed"].includes(this.status?.status);
  }

  /** Whether it tells of captions that were left out, or of a collection not joined, which no other page would. */
  get hasWarning() {
    const { captions, membership } = this.transfer;
    return Boolean(membership.refusal) || [...captions.values()].some(({ isLeftOut }) => isLeftOut);
  }

  draw() {
    const { transfer } = this;
    const status = transfer.state === "sent" && this.status;
    const usual = status ? describeStatus(status) : describeTransfer(transfer);
    const { tone, icon, percent, detail, button, hasLink = false } = { ...usual, ...(transfer.trouble && describeTrouble(transfer)) };
    this.element.className = `transfer ${tone}`;
    this.element.dataset.state = transfer.trouble ? "stalled" : status ? status.status : transfer.state;
    setIcon(this.#part(".mark"), icon);
    this.#part(".detail").textContent = detail;
    this.#part(".percent").textContent = percent === undefined ? "" : `${Math.floor(percent)}%`;
    Object.assign(this.#part("progress"), { hidden: percent === undefined, value: percent ?? 0 });
    this.#drawNotes();
    this.#drawButtons(button);

    const [link, copy] = [this.#part(".link"), this.#part("[data-copy]")];
    link.hidden = copy.hidden = !hasLink;
    if (hasLink && !link.href) {
      const { origin } = document.getElementById("upload").dataset;
      link.href = link.textContent = copy.dataset.copy = `${origin}/watch/${transfer.id}`;
    }
  }

  #drawNotes() {
    const { state, captions, membership } = this.transfer;
    const outlook = state === "duplicate" ? "Added only if you upload the video again." : "To be added as captions.";
    const lines = [...captions.values()].map(({ file, note = outlook, isLeftOut }) =>
      element("small", { className: isLeftOut ? "warn toned" : "" }, `${file.name}: ${note}`),
    );
    if (membership.refusal) lines.push(element("small", { className: "warn toned" }, membership.refusal));
    this.#part(".sidecars").replaceChildren(...lines);
  }

  /** Cancel keeps its place when the last byte arrives, so a click that comes just too late still finds it. */
  #drawButtons(shown) {
    for (const button of this.element.querySelectorAll("[name]:not([name=cancel])")) button.hidden = button.name !== shown;
    const [label, icon] = { sent: ["Delete", "trash"], duplicate: ["Skip", "close"] }[this.transfer.state] ?? ["Cancel", "close"];
    const cancel = this.#part("[name=cancel]");
    if (cancel.title !== label) setIcon(Object.assign(cancel, { title: label, ariaLabel: label }), icon);
  }

  async #act(name) {
    const { transfer } = this;
    if (name === "cancel" && transfer.state === "sent") {
      const consequence = "It has finished uploading. The video goes to the trash, and its link stops working.";
      if (!(await confirmed(`Delete “${transfer.title}”?`, consequence, "Delete"))) return;
    }
    transfer[name === "retry" || name === "again" ? "resume" : name]();
    // The button is about to go. The focus must not go with it.
    (name === "cancel" ? document.querySelector("#upload input") : this.#part("button:not([hidden])")).focus();
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }
}
