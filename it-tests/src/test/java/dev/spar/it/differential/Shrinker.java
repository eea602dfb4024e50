package dev.spar.it.differential;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Cuts a failing script down, by deleting text for as long as it still fails in the same way. */
final class Shrinker {
  private static final int MOST_TRIES = 600;

  /** Starts a table's values, which are only ever dropped a whole record at a time. */
  private static final String DATA = ").record(";

  private static final String SEPARATORS = ",;:+-*/\\%<>=!&|";

  /** Replaces the text from {@code from} up to {@code to}. */
  private record Cut(int from, int to, String replacement) {
    int saving() {
      return to - from - replacement.length();
    }
  }

  private Shrinker() {}

  static String shrink(String script, Predicate<String> stillFails) {
    String best = script;
    List<Cut> cuts = cuts(best);
    int next = 0;
    boolean progressed = false;
    for (int tries = 0; tries < MOST_TRIES && (next < cuts.size() || progressed); tries++) {
      if (next >= cuts.size()) {
        next = 0;
        progressed = false;
      }
      Cut cut = cuts.get(next);
      String shorter = best.substring(0, cut.from) + cut.replacement + best.substring(cut.to);
      if (stillFails.test(shorter)) {
        best = shorter;
        cuts = cuts(best);
        progressed = !cuts.isEmpty();
      } else {
        next++;
      }
    }
    return best;
  }

  /** The largest first. Rows are emptied, not removed, so that cells keep their names. */
  private static List<Cut> cuts(String script) {
    List<Cut> cuts = new ArrayList<>();
    int start = 0;
    for (String row : script.split("\n", -1)) {
      cuts.add(new Cut(start, start + row.length(), ""));
      start += row.length() + 1;
    }
    for (int open = 0; open < script.length(); open++) {
      if (script.charAt(open) == '(' || script.charAt(open) == '[') {
        addCutsOfBracket(script, open, cuts);
      }
      if (script.startsWith(DATA, open - DATA.length())) {
        open = Math.max(open, script.indexOf("])", open));
      }
    }
    cuts.removeIf(cut -> cut.saving() <= 0);
    cuts.sort(Comparator.comparingInt(Cut::saving).reversed());
    return cuts;
  }

  private static int widthOfTable(String script, int values) {
    String fields = script.substring(script.lastIndexOf("create(", values), values);
    return fields.split(",", -1).length;
  }

  /** Drops a call from its chain, drops one of its items, or puts an operand in its place. */
  private static void addCutsOfBracket(String script, int open, List<Cut> cuts) {
    List<Integer> marks = new ArrayList<>(List.of(open));
    int close = open;
    for (int depth = 1; depth > 0; ) {
      if (++close == script.length()) {
        return;
      }
      char c = script.charAt(close);
      depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
      if (depth == 0 || (depth == 1 && SEPARATORS.indexOf(c) >= 0)) {
        marks.add(close);
      }
    }
    int name = open;
    while (name > 0
        && (Character.isLetterOrDigit(script.charAt(name - 1)) || script.charAt(name - 1) == '@')) {
      name--;
    }
    int start = name;
    if (Stream.of("create(", "file(", "date(\"", "datetime(\"", "decimal(\"", "T(", "T@c(")
        .anyMatch(head -> script.startsWith(head, start))) {
      return;
    }
    boolean chained = name > 0 && script.charAt(name - 1) == '.';
    if (chained) {
      cuts.add(new Cut(name - 1, close + 1, ""));
    }
    for (int i = 1; !chained && i < marks.size(); i++) {
      cuts.add(new Cut(name, close + 1, script.substring(marks.get(i - 1) + 1, marks.get(i))));
    }
    marks.removeIf(mark -> ",([])".indexOf(script.charAt(mark)) < 0);
    int width = script.startsWith(DATA, open - DATA.length()) ? widthOfTable(script, open) : 1;
    for (int i = width; i < marks.size() && marks.size() > width + 1; i += width) {
      int shift = i == width ? 1 : 0;
      cuts.add(new Cut(marks.get(i - width) + shift, marks.get(i) + shift, ""));
    }
  }
}
