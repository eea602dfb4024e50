package dev.spar.chart;

import java.awt.Color;
import java.awt.Font;
import java.util.List;
import java.util.stream.Stream;

/**
 * The colours and sizes of a chart.
 *
 * @param series one for each of {@link ChartData#MOST_SERIES}
 * @param scale of lines and gaps, for a dense screen
 */
public record ChartTheme(
    Color paper, Color ink, Color faint, Color lines, List<Color> series, Font font, float scale) {
  /** Dark on white, for files. */
  static ChartTheme printed() {
    return new ChartTheme(
        Color.WHITE,
        new Color(0x1F2328),
        new Color(0x59636E),
        new Color(0xE6E8EC),
        Stream.of(0x2F6FEB, 0xE8912D, 0x1F8F47, 0x7D3FD6, 0xB0306E, 0x087785)
            .map(Color::new)
            .toList(),
        new Font(Font.SANS_SERIF, Font.PLAIN, 12),
        1);
  }
}
