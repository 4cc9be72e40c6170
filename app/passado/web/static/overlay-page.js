// What a spectator sees, on a transparent page to lay over a stream.

import { showBoard } from "./board.js";
import { showFrame } from "./frame.js";
import { follow } from "./live.js";
import { showLatest } from "./story.js";

follow(showFrame, showBoard(), showLatest(3));
