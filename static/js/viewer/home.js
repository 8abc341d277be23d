/** The home page. */

import "./fold.js";
import { followSeenMarks } from "./seen.js";

followSeenMarks();
