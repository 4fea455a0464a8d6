/** Sets the LaTeX of a published notebook with MathJax, as Jupyter does. */

import { AssistiveMmlHandler } from "mathjax-full/js/a11y/assistive-mml.js";
import { browserAdaptor } from "mathjax-full/js/adaptors/browserAdaptor.js";
import { RegisterHTMLHandler } from "mathjax-full/js/handlers/html.js";
import { AllPackages } from "mathjax-full/js/input/tex/AllPackages.js";
import { TeX } from "mathjax-full/js/input/tex.js";
import { mathjax } from "mathjax-full/js/mathjax.js";
import { CHTML } from "mathjax-full/js/output/chtml.js";

AssistiveMmlHandler(RegisterHTMLHandler<HTMLElement, unknown, unknown>(browserAdaptor()));

const reader = new TeX({
  // Without "noerrors", a mistake is shown with its cause.
  packages: AllPackages.filter((name) => name !== "noerrors"),
  inlineMath: [
    ["$", "$"],
    ["\\(", "\\)"],
  ],
  macros: { require: ["", 1] }, // Every package is here already.
});
// A formula in a fold can't be measured, so all get one size.
const writer = new CHTML({ matchFontHeight: false, scale: 1.1 });

mathjax
  .document(document, { InputJax: reader, OutputJax: writer, elements: ["[data-math]"] })
  .render();
