// Draws one panel of kbook.display.picture with Observable Plot. Python has placed every coordinate.
"use strict";
window.kbook = window.kbook || {};

(() => {
  const SPAN = 1000, ZERO = 83, STEP = 0.02; // as in kbook.display.picture
  const DASHES = { solid: null, dashed: "6 4", dotted: "1.5 4" };
  const colour = (role) => `var(--kb-${role})`;
  const pairs = (m) => m.x.map((x, i) => [x ?? NaN, m.y[i] ?? NaN]);
  const pen = (m) => ({ stroke: colour(m.role), strokeWidth: m.width, strokeDasharray: DASHES[m.dash] });

  const element = (kbook.element = (tag, className = "", text = "") =>
    Object.assign(document.createElement(tag), { className, textContent: text }));

  function heatMap(m) {
    const style = getComputedStyle(document.documentElement);
    const [above, below] = [m.role, m.below].map((role) => style.getPropertyValue(`--kb-${role}`).trim());
    const levels = Array.from(m.z, (cell) => cell.charCodeAt(0) - ZERO);
    const [x1, x2, y2, y1] = m.extent;
    return Plot.raster(levels, {
      width: m.columns, height: levels.length / m.columns, x1, x2, y1, y2,
      fill: { value: (level) => (level < 0 ? below : above), scale: null },
      fillOpacity: { value: (level) => Math.abs(level) * STEP, scale: null },
      imageRendering: "pixelated", clip: true,
    });
  }

  const MARKS = {
    HeatMap: heatMap,
    Handle: () => null, // handles.js lays these over the picture
    Line: (m) => Plot.line(pairs(m), { ...pen(m), clip: true }),
    Polygon: (m) =>
      Plot.line(pairs(m), { ...pen(m), curve: "linear-closed", fill: colour(m.role), fillOpacity: m.opacity, clip: true }),
    Points: (m) => {
      const open = m.hollow || m.shape === "times";
      return Plot.dot(pairs(m).filter((p) => p.every((c) => c >= 0 && c <= SPAN)), {
        r: m.size, symbol: m.shape, strokeWidth: 1.5, [open ? "stroke" : "fill"]: colour(m.role),
      });
    },
    Bars: (m) => Plot.rect(m.y, { x1: m.x, x2: m.x2, y1: m.base, y2: m.y, fill: colour(m.role), clip: true }),
    Rule: (m) => (m.axis === "x" ? Plot.ruleX : Plot.ruleY)(m.at >= 0 && m.at <= SPAN ? [m.at] : [], pen(m)),
    Label: (m) =>
      Plot.text([[m.x, m.y]], {
        text: [m.text], fill: colour(m.role), textAnchor: m.anchor, dx: m.dx, dy: -m.dy,
        stroke: "var(--kb-paper)", strokeWidth: 3, strokeOpacity: 0.8, className: "kb-label",
      }),
  };

  kbook.SPAN = SPAN;

  function swatch(m) {
    const svg = d3.create("svg").attr("width", 22).attr("height", 12).attr("viewBox", "-11 -6 22 12");
    const shape = svg.append("path").attr("stroke", colour(m.role)).attr("fill", colour(m.role));
    if (m.type === "Points") {
      const symbol = d3[`symbol${m.shape[0].toUpperCase()}${m.shape.slice(1)}`];
      shape.attr("d", d3.symbol(symbol, 42)()).attr("fill-opacity", m.hollow ? 0 : 1);
    } else {
      const path = { Polygon: "M-9,-5h18v10h-18z", Bars: "M-5,-5h10v10h-10z" }[m.type] ?? "M-11,0h22";
      shape.attr("d", path).attr("fill-opacity", m.opacity ?? 1)
        .attr("stroke-width", Math.min(m.width, 3)).attr("stroke-dasharray", DASHES[m.dash]);
    }
    return svg.node();
  }

  function legendEntry(m) {
    const entry = element("span", "kb-entry");
    if (m.type !== "HeatMap") {
      entry.append(swatch(m), m.label);
      return entry;
    }
    const ramp = element("span", "kb-ramp");
    ramp.style.background = `linear-gradient(90deg, ${m.signed ? `${colour(m.below)},` : ""} transparent, ${colour(m.role)})`;
    entry.append(`${m.label}: ${m.signed ? `−${m.limit}` : 0}`, ramp, m.limit);
    return entry;
  }

  function axes({ x, y }) {
    const look = (axis) => ({ tickFormat: (_, i) => axis.text[i], tickSize: 3, color: colour("muted"), label: null });
    const name = { fill: colour("measured"), className: "kb-axis-name" };
    const marks = [];
    if (x.at.length) marks.push(Plot.axisX(x.at, look(x)), Plot.frame({ anchor: "bottom", stroke: colour("muted") }));
    if (y.at.length) marks.push(Plot.axisY(y.at, look(y)), Plot.frame({ anchor: "left", stroke: colour("muted") }));
    if (x.label) marks.push(Plot.text([x.label], { ...name, frameAnchor: "bottom", dy: x.at.length ? 35 : 18 }));
    if (y.label) {
      marks.push(Plot.text([y.label], { ...name, frameAnchor: "left", textAnchor: "middle", rotate: -90, dx: 7 - leftMargin(y) }));
    }
    return marks;
  }

  function leftMargin(y) {
    return 10 + (y.label ? 21 : 0) + 7 * Math.max(0, ...y.text.map((text) => text.length));
  }

  /** Replace the contents of `holder`, which is `available` pixels wide, with the panel. */
  kbook.drawPanel = (holder, { frame, marks }, available) => {
    const marginLeft = leftMargin(frame.y), marginTop = 8;
    const marginRight = frame.x.at.at(-1) > 0.9 * SPAN ? Math.max(16, 3.8 * frame.x.text.at(-1).length) : 16;
    const marginBottom = 6 + (frame.x.at.length ? 16 : 0) + (frame.x.label ? 21 : 0);
    let across = Math.min(available, 620) - marginLeft - marginRight, up = frame.tap ? 330 : 240;
    if (frame.aspect) {
      across = Math.min(across, up / frame.aspect);
      up = across * frame.aspect;
    }
    const scale = { domain: [0, SPAN], axis: null };
    const plot = Plot.plot({
      width: across + marginLeft + marginRight, height: up + marginTop + marginBottom,
      marginLeft, marginRight, marginTop, marginBottom, x: scale, y: scale, className: "kb-plot",
      marks: [axes(frame), marks.map((m) => MARKS[m.type](m))],
    });
    plot.querySelector("style").remove(); // lab.css has its rules, and a new sheet restyles the page
    plot.setAttribute("aria-hidden", "true");
    const legend = element("div", "kb-legend");
    legend.append(...marks.filter((m) => m.label).map(legendEntry));
    holder.replaceChildren(element("div", "kb-panel-title", frame.title), plot, legend);
  };

  /** Draw what a cell made with kbook.draw. */
  kbook.drawPicture = (root) => {
    if (!window.Plot) return void (root.innerHTML = root.querySelector("noscript").textContent);
    const panels = JSON.parse(root.dataset.panels), holders = panels.map(() => element("div", "kb-panel"));
    root.replaceChildren(...holders);
    const paint = () => panels.forEach((panel, i) => kbook.drawPanel(holders[i], panel, holders[i].clientWidth || 300));
    paint();
    kbook.follow(root, paint);
  };

  /** Call `redraw` when the theme or the width of `holder` changes. */
  kbook.follow = (holder, redraw) => {
    let width = holder.clientWidth;
    new ResizeObserver(() => {
      if (holder.clientWidth === width) return;
      width = holder.clientWidth;
      if (width) requestAnimationFrame(redraw);
    }).observe(holder);
    new MutationObserver(redraw).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  };
})();
