package dev.spar.adapters.file;

import dev.spar.core.error.SplException;
import dev.spar.core.job.Settings;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * What the script and the settings say about reading a table from text or a sheet.
 *
 * @param tidies whether to find the table among other rows, and to read amounts, flags and the like
 * @param headerRow counted from 1; 0 if it is to be found
 * @param decimalMark a point or a comma; 0 if the numbers are to show it
 */
public record ReadingRules(boolean tidies, int headerRow, char decimalMark) {
  /** Only the rules that hold when tidying is off. */
  public static final ReadingRules PLAIN = new ReadingRules(false, 0, '\0');

  static ReadingRules of(Settings settings) {
    String tidy = Objects.requireNonNullElse(settings.get("spl.tidyFiles"), "true").strip();
    if (!tidy.equalsIgnoreCase("true") && !tidy.equalsIgnoreCase("false")) {
      throw SplException.badArgument("spl.tidyFiles must be true or false, not " + tidy);
    }
    ReadingRules rules = new ReadingRules(Boolean.parseBoolean(tidy), 0, '\0');
    String locale = settings.get("spl.numberLocale");
    return locale == null ? rules : rules.inLocale(locale);
  }

  public ReadingRules withoutTidying() {
    return new ReadingRules(false, headerRow, decimalMark);
  }

  public ReadingRules withHeaderRow(int row) {
    if (row < 1) {
      throw SplException.badArgument("rows are counted from 1, so the header cannot be in " + row);
    }
    return new ReadingRules(tidies, row, decimalMark);
  }

  public ReadingRules inLocale(String tag) {
    Locale locale = Locale.forLanguageTag(tag.strip().replace('_', '-'));
    if (!List.of(Locale.getISOLanguages()).contains(locale.getLanguage())) {
      throw SplException.badArgument("there is no locale named " + tag)
          .hint("Name a language, perhaps with a country, as in de or en-US.");
    }
    boolean comma = DecimalFormatSymbols.getInstance(locale).getDecimalSeparator() == ',';
    return new ReadingRules(tidies, headerRow, comma ? ',' : '.');
  }
}
