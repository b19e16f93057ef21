import htm from "htm";
import { h } from "preact";

/** Builds elements, never markup: whatever is interpolated stays text. */
export const html = htm.bind(h);
