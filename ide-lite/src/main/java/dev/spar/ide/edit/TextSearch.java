package dev.spar.ide.edit;

import dev.spar.parser.Address;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A search for some text in the cells. */
public record TextSearch(String text, boolean matchCase) {
  private Pattern pattern() {
    return Pattern.compile(
        text, Pattern.LITERAL | (matchCase ? 0 : Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE));
  }

  /** The cells that hold it, row by row. */
  public List<Address> matches(Sheet sheet) {
    Pattern pattern = pattern();
    return sheet.filled().stream()
        .filter(cell -> !text.isEmpty() && pattern.matcher(sheet.text(cell)).find())
        .toList();
  }

  /** The first match after a cell, or the last before it; round the ends if need be. */
  public @Nullable Address next(Sheet sheet, Address from, boolean forwards) {
    Comparator<Address> reading =
        Comparator.comparingInt(Address::row).thenComparingInt(Address::column);
    Comparator<Address> order = forwards ? reading : reading.reversed();
    return matches(sheet).stream()
        .min(
            Comparator.comparing((Address cell) -> order.compare(cell, from) <= 0)
                .thenComparing(order))
        .orElse(null);
  }

  public Sheet replace(Sheet sheet, List<Address> cells, String replacement) {
    Map<Address, String> changes = new HashMap<>();
    for (Address cell : text.isEmpty() ? List.<Address>of() : cells) {
      changes.put(
          cell,
          pattern().matcher(sheet.text(cell)).replaceAll(Matcher.quoteReplacement(replacement)));
    }
    return sheet.with(changes);
  }
}
