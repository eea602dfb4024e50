package dev.spar.ide.ui;

import dev.spar.api.Problem;
import dev.spar.api.SparException;
import dev.spar.ide.edit.Sheet;
import dev.spar.parser.Address;
import dev.spar.parser.Macros;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is wrong in each cell: the problems that checking found, and the last run's failure. */
final class Marks {
  /** A stretch of the text that a cell had; it no longer applies once that text has changed. */
  record Mark(String text, int start, int end, String message, Theme ink) {}

  private final Map<Sheet.CellId, List<Mark>> problems = new HashMap<>();
  private final Map<Sheet.CellId, Mark> failure = new HashMap<>();

  void setProblems(Sheet checked, List<Problem> found) {
    problems.clear();
    for (Problem problem : found) {
      Address cell = Objects.requireNonNull(Address.parse(problem.cell()));
      Mark mark =
          mark(
              checked,
              cell,
              problem.start(),
              problem.end(),
              sentence(problem.message(), problem.hint()),
              inkOf(problem));
      problems.computeIfAbsent(checked.id(cell), id -> new ArrayList<>()).add(mark);
    }
  }

  void setFailure(Sheet ran, Address cell, SparException failed) {
    boolean own = failed.script().isEmpty();
    failure.put(
        ran.id(cell),
        mark(
            ran,
            cell,
            own ? failed.start() : 0,
            own ? failed.end() : Integer.MAX_VALUE,
            sentence(failed.reason(), failed.hint()),
            Theme.ERROR));
  }

  void clearFailure() {
    failure.clear();
  }

  static Theme inkOf(Problem problem) {
    return problem.severity() == Problem.Severity.ERROR ? Theme.ERROR : Theme.WARNING;
  }

  static String sentence(String reason, @Nullable String hint) {
    return hint == null ? reason : reason + ". " + hint;
  }

  /** Offsets hold only where the code that ran is the text as written. */
  private static Mark mark(
      Sheet sheet, Address cell, int start, int end, String message, Theme ink) {
    String text = sheet.text(cell);
    boolean exact =
        sheet.grid().cell(cell).text().equals(text) && !Macros.has(text) && end <= text.length();
    return new Mark(text, exact ? start : 0, exact ? end : text.length(), message, ink);
  }

  boolean hasFailed(Sheet sheet, Address cell) {
    Mark mark = failure.get(sheet.id(cell));
    return mark != null && mark.text.equals(sheet.text(cell));
  }

  List<Mark> of(Sheet sheet, Address cell) {
    Sheet.CellId id = sheet.id(cell);
    return Stream.concat(
            Stream.ofNullable(failure.get(id)), problems.getOrDefault(id, List.of()).stream())
        .filter(mark -> mark.text.equals(sheet.text(cell)))
        .toList();
  }
}
