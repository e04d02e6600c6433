// A bot as a program, for any game. It plays at random: put your own idea into `choose`.
//
//   playout check gops "program:command=node bot.js"

// Take all chance from `seed`, so that games can be repeated. `seconds` may be null.
function choose({ view, legal, seed, seconds }) {
  return legal[seed % legal.length];
}

function answer(value) {
  console.log(JSON.stringify(value));
}

// stdout is for answers alone. To log, use console.error.
import("node:readline").then(({ createInterface }) => {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.type === "hello") {
      // It has game, options and actions: load things here.
      answer({});
    } else if (message.type === "start") {
      // It has seat: forget the last game here.
    } else if (message.type === "move") {
      answer(choose(message));
    }
  });
});
