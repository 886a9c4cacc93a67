// What every page runs.

import "./forms.js";
import "./focus.js";
import "./keyboard.js";
import "./live.js";
import "../pictures/field.js";

if (navigator.standalone) import("./downloads.js");
