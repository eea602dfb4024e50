package dev.spar.runtime.interpret;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The activation of a script that has since been edited. Its open cursors still read and assign its
 * cells and variables, so those follow the present ones for as long as anything refers to it.
 */
final class EarlierRun {
  private final WeakReference<Activation> activation;

  /** Where each of its cells is now, or -1. */
  private final int[] places;

  private @Nullable Object[] givenCells = {};
  private Map<String, @Nullable Object> givenVariables = Map.of();

  EarlierRun(Activation activation, int[] places) {
    this.activation = new WeakReference<>(activation);
    this.places = places.clone();
  }

  boolean isForgotten() {
    return activation.refersTo(null);
  }

  void follow(int[] moves) {
    for (int cell = 0; cell < places.length; cell++) {
      places[cell] = places[cell] < 0 ? -1 : moves[places[cell]];
    }
  }

  void takeFrom(Activation present) {
    Activation own = activation.get();
    if (own != null) {
      for (int cell = 0; cell < places.length; cell++) {
        if (places[cell] >= 0) {
          own.cells()[cell] = present.cells()[places[cell]];
        }
      }
      givenCells = own.cells().clone();
      givenVariables = present.locals();
      givenVariables.forEach(own::set);
    }
  }

  /** Hands over what was assigned since {@link #takeFrom}. */
  void giveTo(Activation present) {
    Activation own = activation.get();
    if (own != null) {
      for (int cell = 0; cell < places.length; cell++) {
        if (places[cell] >= 0 && differs(own.cells()[cell], givenCells[cell])) {
          present.cells()[places[cell]] = own.cells()[cell];
        }
      }
      own.locals()
          .forEach(
              (name, value) -> {
                if (differs(value, givenVariables.get(name))) {
                  present.set(name, value);
                }
              });
    }
    givenCells = new Object[0];
    givenVariables = Map.of();
  }

  private static boolean differs(@Nullable Object now, @Nullable Object given) {
    return now instanceof Number ? !Objects.equals(now, given) : now != given;
  }
}
