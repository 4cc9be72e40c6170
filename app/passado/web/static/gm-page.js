// The GM's screen.

import { showBoard } from "./board.js";
import { showFrame } from "./frame.js";
import "./keys.js";
import { follow } from "./live.js";
import { changeOrders } from "./orders.js";
import { showQuestions } from "./questions.js";
import "./rulings.js";
import { showStory } from "./story.js";

follow(showFrame, showQuestions, showBoard(changeOrders), showStory);
