const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error", "max-len": ["error", 100] },
  },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
  {
    files: ["src/**/*.js"],
    rules: {
      // A label from a log must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
