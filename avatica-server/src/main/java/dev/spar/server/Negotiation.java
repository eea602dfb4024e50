package dev.spar.server;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the headers in which a client says what it can take, such as {@code Accept}. */
final class Negotiation {
  private static final Pattern WEIGHT = Pattern.compile(";q=([01]?\\.\\d++|[01])");

  private Negotiation() {}

  /**
   * The offer that the client likes best, or null if it takes none. Among equals, one that it names
   * wins over one that a wildcard covers; then its order decides, then that of the offers.
   */
  static @Nullable String best(String header, List<String> offers) {
    List<String> ranges = List.of(header.toLowerCase(Locale.ROOT).replace(" ", "").split(","));
    List<String> names = ranges.stream().map(range -> range.split(";", 2)[0]).toList();
    String best = null;
    double bestWeight = 0;
    int bestRank = 0;
    for (String offer : offers) {
      List<String> covering = List.of(offer, offer.split("/", 2)[0] + "/*", "*/*", "*");
      for (int vagueness = 0; vagueness < covering.size(); vagueness++) {
        int at = names.indexOf(covering.get(vagueness));
        if (at >= 0) {
          Matcher stated = WEIGHT.matcher(ranges.get(at));
          double weight = stated.find() ? Double.parseDouble(stated.group(1)) : 1;
          int rank = vagueness * names.size() + at;
          if (weight > bestWeight || (weight == bestWeight && rank < bestRank)) {
            best = offer;
            bestWeight = weight;
            bestRank = rank;
          }
          break;
        }
      }
    }
    return best;
  }
}
