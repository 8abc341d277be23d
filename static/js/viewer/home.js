/** The home page. */

import { followSeenMarks } from "./seen.js";

followSeenMarks();
