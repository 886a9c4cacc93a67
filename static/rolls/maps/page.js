// The map on a page of its own.

import { setUp } from "./board.js";

setUp(document.getElementById("map-board"), { isAtTheTable: false, isPretending: false });
