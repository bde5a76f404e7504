// Starts review.html, whose games are in the file.

import { openReview } from "./review.js";
import { startPage } from "./table.js";
import { content } from "./words.js";

startPage((fields) => openReview(content, fields));
