// A spectator's page.

import { showBoard } from "./board.js";
import { showFrame } from "./frame.js";
import { follow } from "./live.js";
import { showStory } from "./story.js";

follow(showFrame, showBoard(), showStory);
