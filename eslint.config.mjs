import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { sourceType: "script", globals: globals.browser } },
  {
    // These files share one scope, whose names tsc checks.
    files: ["forumbridge/button/*.js"],
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
