// Vitest wants a reporter as a default export, and would compile vitest.cjs into a second copy.
import { createRequire } from "node:module";

export default createRequire(`${process.env.TEAMTUI_CHECK}/`)("./vitest.cjs").Reporter;
