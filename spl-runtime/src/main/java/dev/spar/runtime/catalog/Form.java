package dev.spar.runtime.catalog;

import java.util.ArrayList;
import java.util.List;

/**
 * The parameters of a declared form, as a tree of sections, items and parts.
 *
 * @param name the parameter's name, at a leaf
 * @param repeats whether the last child may occur any number of times
 */
public record Form(String name, List<Form> children, boolean repeats) {
  private static final String SEPARATORS = ";,:";

  static Form parse(String parameters) {
    return parameters.isBlank() ? new Form("", List.of(), false) : parse(parameters, 0);
  }

  private static Form parse(String text, int level) {
    if (level == SEPARATORS.length()) {
      return new Form(text.strip(), List.of(), false);
    }
    List<Form> children = new ArrayList<>();
    boolean repeats = false;
    for (String piece : text.split(SEPARATORS.substring(level, level + 1), -1)) {
      if (piece.strip().equals("...")) {
        repeats = true;
      } else {
        children.add(parse(piece, level + 1));
      }
    }
    return new Form("", children, repeats);
  }

  /** The first parameter's name. */
  public String firstName() {
    return children.isEmpty() ? name : children.get(0).firstName();
  }

  /** Orders forms from the simplest: any repetition outweighs all fixed parts. */
  int weight() {
    int weight = repeats ? 100 : 0;
    for (Form child : children) {
      weight += 1 + child.weight();
    }
    return weight;
  }
}
