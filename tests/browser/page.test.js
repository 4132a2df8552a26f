// The tests of the page. They are one file to the runner, so that each browser starts once.

import "./page/code.js";
import "./page/layout.js";
import "./page/links.js";
import "./page/list.js";
import "./page/panel.js";
