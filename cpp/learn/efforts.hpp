#pragma once

namespace playout {

// How much work the bots and the training spend on a game. Its features say that.
struct Efforts {
  int width;  // these three are the defaults of options: of `learned`, and then of `expert`
  int positions;
  int depth;
  // `learned` tries the moves that its prior weighs at least so, over `width`, beside the best.
  float pickiness;
  // Below 1, `expert` gives a move up sooner, which pays where its lines are long and noisy.
  float caution = 1;
  int worlds = 24;  // of a first opinion; that is exact for a coin and for most dice
  int table = 0;    // positions that `learned` may judge where seats move at once
  int training_width;
  // In so many first steps of a game of training, a stretch may begin within the one before. Only
  // its first move strays, so a short game would else be explored at its very start alone.
  int overlap = 0;
};

}  // namespace playout
