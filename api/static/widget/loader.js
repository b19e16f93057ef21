// Tether's chat widget. This is the one script that a page adds; it fetches the rest.
(() => {
  if (window.TetherWidget?.identify) return;
  const script = document.currentScript;
  const tether = new URL(".", script.src);
  const widget = import(new URL("widget/{release}/widget/main.js", tether)).then(({ mount }) =>
    mount(tether, { ...script.dataset }),
  );

  // Calls that come before the rest has loaded wait for it, and keep their order.
  window.TetherWidget = {};
  for (const name of ["open", "close", "ask", "identify", "configure"]) {
    window.TetherWidget[name] = (argument) => widget.then((ready) => ready[name](argument));
  }
})();
