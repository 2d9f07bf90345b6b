// A lab on the site: its controls choose among the frames that the build computed.
"use strict";

(() => {
  const labs = new Map();
  const same = (given, step) => (typeof step === "number" ? String(given).trim() !== "" && Number(given) === step : given === step);

  class Control {
    constructor(input) {
      this.input = input;
      this.name = input.name;
      this.steps = JSON.parse(input.dataset.steps);
      this.shown = JSON.parse(input.dataset.shown);
      this.numeric = input.type === "range";
      this.ownOption = input.querySelector("option[hidden]");
    }

    get value() {
      return this.steps[this.input.value];
    }

    /** Whether it stands at the reader's own points, which no step is near. They stay a choice once made. */
    get isOwn() {
      return Boolean(this.ownOption?.selected);
    }

    /** Go to the step nearest to `value`, or stay if it is no value of this control's kind. Its label shows `value`. */
    approach(value) {
      const gaps = this.steps.map((step) => (this.numeric ? Math.abs(step - value) : step === value ? 0 : Infinity));
      const least = Math.min(...gaps);
      if (Number.isFinite(least)) this.input.value = gaps.indexOf(least);
      else if (this.ownOption) {
        this.own = value;
        Object.assign(this.ownOption, { hidden: false, selected: true });
      }
      if (!this.numeric) return;
      const text = same(value, this.value) ? this.shown[this.input.value] : String(value).slice(0, 16);
      this.input.setAttribute("aria-valuetext", text);
      this.input.nextElementSibling.textContent = text;
    }
  }

  class Lab {
    constructor(root) {
      this.root = root;
      this.id = root.dataset.lab;
      this.defaults = JSON.parse(root.dataset.defaults);
      this.values = { ...this.defaults };
      this.controls = [...root.querySelectorAll(".kb-control [name]")].map((input) => new Control(input));
      this.holders = [...root.querySelectorAll(".kb-panel")];
      this.stage = root.querySelector(".kb-panels");
      this.headline = root.querySelector(".kb-headline");
      this.readout = root.querySelector(".kb-readout");
      // Tab would skip a disabled control, and it is the focus that brings the lab near enough to load.
      this.waiting = [...root.querySelectorAll(":disabled")];
      for (const part of this.waiting) Object.assign(part, { disabled: false, ariaDisabled: true });
    }

    button(action) {
      return this.root.querySelector(`[data-do=${action}]`);
    }

    say(status, ...parts) {
      this.root.dataset.status = status;
      this.root.querySelector(".kb-status").replaceChildren(...parts);
    }

    load() {
      const script = Object.assign(document.createElement("script"), { src: this.root.dataset.frames });
      script.onerror = () => this.fallBack();
      if (window.Plot) document.head.append(script);
      else this.fallBack();
    }

    /** Without frames or a plotting library, show the still and say so. */
    fallBack() {
      const still = this.root.querySelector("noscript");
      still.insertAdjacentHTML("afterend", still.textContent);
      this.say("failed", "This lab could not load, so its picture is a still.");
      for (const part of this.waiting) part.disabled = true;
      this.root.dataset.state = "still";
    }

    start(parts, frames) {
      Object.assign(this, { parts, frames });
      for (const part of this.waiting) part.ariaDisabled = null;
      for (const control of this.controls) {
        control.input.addEventListener("input", () => this.set({ [control.name]: control.isOwn ? control.own : control.value }));
      }
      const cases = [...this.root.querySelectorAll("[data-case]")];
      for (const button of cases) {
        button.addEventListener("click", () => {
          const values = JSON.parse(button.dataset.case);
          // Only Reset, the last button, puts aside points that the reader has placed.
          if (button !== cases.at(-1)) for (const { name, isOwn } of this.controls) if (isOwn) delete values[name];
          this.set(values);
          // The dock stays on the screen, and may have slid over the verdict.
          this.headline.style.scrollMarginTop = `${button.closest(".kb-dock").offsetHeight + 12}px`;
          this.headline.scrollIntoView({ block: "nearest", behavior: "instant" });
        });
      }
      this.button("link").addEventListener("click", () => kbook.links.offer(this));
      if (this.button("start")) this.live = new kbook.Live(this, this.button("start"));
      this.handles = new kbook.Handles(this);
      kbook.present(this);
      const left = kbook.place.recall(this.id);
      if (left) this.set(left);
      else this.restore(kbook.links.read(this.id));
      kbook.follow(this.root, () => {
        this.stage.style.minHeight = this.headline.style.minHeight = "";
        this.paint();
        this.handles.lay();
      });
      this.root.dataset.state = "ready";
    }

    /** Take a link's values. Those between the steps wait for Python. */
    restore(linked) {
      const known = linked.filter(([name]) => Object.hasOwn(this.defaults, name));
      this.set(Object.fromEntries(known));
      const missed = linked.filter(([name]) => !Object.hasOwn(this.defaults, name) || this.between.includes(name));
      if (!missed.length || this.live?.running) return;
      const asked = missed.slice(0, 5).map(([name, text]) => `${name.slice(0, 40)} = ${text.length > 80 ? "…" : text}`).join(", ");
      this.say("nearest", `The link asks for ${asked}. ${this.remedy() || "This lab has no such control."}`);
    }

    remedy() {
      if (!this.between.length) return "";
      return `This case is not precomputed. ${this.live ? `Press "${this.live.button.textContent}" to compute it.` : "Press Reset for one that is."}`;
    }

    set(values) {
      Object.assign(this.values, values);
      if (this.root.dataset.state) kbook.place.remember(this.id, this.values);
      this.place();
      if (this.live?.on) return this.live.compute();
      this.snap();
      if (this.controls.some((control) => control.isOwn)) this.live?.compute();
      if (!this.live?.running) this.say(this.between.length ? "nearest" : "", this.remedy());
    }

    place() {
      for (const control of this.controls) control.approach(this.values[control.name]);
    }

    /** A drag or a tap that only Python can read. */
    touch(what) {
      if (this.live) this.live.touch(what);
      else this.say("failed", "That needs Python in the page, which this copy of the site lacks.");
    }

    /** The frame at the controls' positions, or at those that are given. */
    frame(positions = {}) {
      const index = this.controls.reduce((index, { name, steps, input }) => index * steps.length + (positions[name] ?? Number(input.value)), 0);
      const [readout, ...panels] = this.frames[index];
      const unpack = ([frame, ...marks]) => ({ frame: this.parts[frame], marks: marks.map((i) => this.parts[i]) });
      return { readout, panels: panels.map(unpack) };
    }

    /** Show the frame at which the controls stand. It gives no verdict if some value lies `between` the steps. */
    snap() {
      const steps = { ...this.defaults, ...Object.fromEntries(this.controls.map(({ name, value }) => [name, value])) };
      this.show(this.frame());
      this.between = Object.keys(steps).filter((name) => !same(this.values[name], steps[name]));
      if (this.controls.some((control) => control.isOwn)) {
        this.withhold("No picture yet. Only Python can draw your own points.");
        this.stage.style.visibility = "hidden";
      } else if (this.between.length) this.withhold("No verdict yet. The faint picture is the nearest precomputed case.");
    }

    /** The picture is of other values than the controls', so fade it, and let no number or verdict stand. */
    withhold(why) {
      this.root.toggleAttribute("data-stale", true);
      const description = Object.assign(this.readout.querySelector(".kb-description"), { hidden: true });
      this.headline.replaceChildren(kbook.element("p", "", why));
      this.readout.replaceChildren(description);
      for (const holder of this.holders) holder.setAttribute("aria-label", why);
    }

    show(scene) {
      // Grow but never shrink, so that the rest of the page neither jumps nor is painted again.
      const parts = this.scene ? [this.stage, this.headline] : [], heights = parts.map((part) => parseFloat(getComputedStyle(part).height));
      parts.forEach((part, i) => (part.style.minHeight = `${heights[i]}px`));
      this.scene = scene;
      this.root.toggleAttribute("data-stale", false);
      this.stage.style.visibility = "";
      this.paint();
      this.readout.innerHTML = scene.readout; // kbook_labs.readout has escaped every text
      this.headline.replaceChildren(this.readout.firstChild);
      this.handles.lay();
      const description = this.readout.querySelector(".kb-description").textContent;
      scene.panels.forEach((panel, i) => {
        this.holders[i].setAttribute("role", "img");
        this.holders[i].setAttribute("aria-label", `${panel.frame.title}. ${description}`);
      });
    }

    paint() {
      const widths = this.holders.map((holder) => holder.clientWidth);
      this.scene.panels.forEach((panel, i) => kbook.drawPanel(this.holders[i], panel, widths[i]));
    }
  }

  kbook.receive = (id, parts, frames) => labs.get(id).start(parts, frames);

  const nearby = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearby.unobserve(target);
      labs.get(target.dataset.lab).load();
    }
  }, { rootMargin: "600px" });

  for (const root of document.querySelectorAll("[data-lab]")) {
    labs.set(root.dataset.lab, new Lab(root));
    nearby.observe(root);
  }
})();
