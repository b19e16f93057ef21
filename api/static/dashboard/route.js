import { useState } from "preact/hooks";
import { withQuery } from "./api.js";
import { useListener } from "./hooks.js";

/** `#/<screen>/<id>?<query>`. An id goes into the API's paths, so it has no dots or slashes. */
function read() {
  const [, screen, id, query] = /^#?\/?([\w-]*)\/?([\w-]*)[^?]*\??(.*)/.exec(location.hash);
  return { screen: screen || "overview", id, query: Object.fromEntries(new URLSearchParams(query)) };
}

export function useRoute() {
  const [route, setRoute] = useState(read);
  useListener(window, "hashchange", () => setRoute(read()));
  return route;
}

export const link = (path, query = {}) => `#/${withQuery(path, query)}`;

export function go(path, query) {
  location.hash = link(path, query);
}
