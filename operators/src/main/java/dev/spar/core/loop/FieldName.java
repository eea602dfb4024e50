package dev.spar.core.loop;

import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;

/**
 * A parameter that is read as a name, not evaluated: a word, a string, or else its own text.
 *
 * @param number 2 for {@code #2}, else 0
 * @param marked whether it was written {@code #name}, which marks a key
 */
public record FieldName(String name, int number, boolean marked) {
  public static FieldName of(String name) {
    return new FieldName(name, 0, false);
  }

  /** Its position, or -1. */
  public int indexIn(Shape shape) {
    return number == 0 ? shape.indexOf(name) : number <= shape.size() ? number - 1 : -1;
  }

  public int requireIn(Shape shape) {
    int field = indexIn(shape);
    if (field < 0) {
      throw SplException.unknownField(name, shape.names());
    }
    return field;
  }

  @Override
  public String toString() {
    return name;
  }
}
