for (const button of document.querySelectorAll("[data-ask]")) {
  button.addEventListener("click", () => TetherWidget.ask(button.textContent));
}

// When the assistant has changed an order, the list shows it without a reload.
addEventListener("tether:action", async ({ detail }) => {
  if (detail.status !== "succeeded") return;
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.getElementById("orders").replaceWith(page.getElementById("orders"));
});
