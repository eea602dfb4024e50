package dev.spar.runtime.library.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

class ChartTest {
  private static final int FIRST_SERIES = 0xFF2F6FEB;

  @TempDir Path folder;
  private Scripts scripts;

  @BeforeEach
  void start() {
    scripts = Scripts.in(folder);
  }

  private Document svg(String call) throws Exception {
    scripts.run("=file('a.svg')." + call);
    return DocumentBuilderFactory.newDefaultInstance()
        .newDocumentBuilder()
        .parse(folder.resolve("a.svg").toFile());
  }

  private static List<String> texts(Document svg) {
    NodeList texts = svg.getElementsByTagName("text");
    return IntStream.range(0, texts.getLength())
        .mapToObj(i -> texts.item(i).getTextContent())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"chart", "chart@b", "chart@s"})
  void textStaysText(String chart) throws Exception {
    Document svg =
        svg(chart + "([{k:'<a>&é',v:1},{k:']]>'/char(1),v:2}];'</text><script>x</script>')");
    assertThat(texts(svg)).contains("<a>&é", "</text><script>x</script>", "k", "v");
    assertThat(svg.getElementsByTagName("script").getLength()).isZero();
  }

  @Test
  void theBottomAxisSuitsMonthsYearsAndDays() throws Exception {
    assertThat(texts(svg("chart([202411,202412,202501],~:month,#*1000:v)")))
        .contains("202411", "202412", "202501", "2,000")
        .doesNotContain("202450");
    assertThat(texts(svg("chart([2023,2024].cursor(),~:year,7:v)")))
        .contains("2023", "2024")
        .doesNotContain("2023.5");
    assertThat(texts(svg("chart(to(2),date(2024,1,~):day,~:v)")))
        .contains("2024-01-01", "2024-01-02");
  }

  @Test
  void barsAreAsHighAsTheirNumbers() throws IOException {
    scripts.run("=file('a.png').chart@b([1,3];;300:200)");
    BufferedImage image = ImageIO.read(folder.resolve("a.png").toFile());
    assertThat(List.of(image.getWidth(), image.getHeight())).containsExactly(600, 400);
    assertThat(painted(image, 450))
        .isBetween(3 * painted(image, 210) - 6, 3 * painted(image, 210) + 6)
        .isGreaterThan(200);
  }

  private static long painted(BufferedImage image, int x) {
    int[] column = image.getRGB(x, 0, 1, image.getHeight(), null, 0, 1);
    return Arrays.stream(column).filter(colour -> colour == FIRST_SERIES).count();
  }

  @Test
  void whatCannotBeDrawnIsAnErrorThatKeepsTheFile() throws IOException {
    Files.writeString(folder.resolve("a.svg"), "old");
    scripts.fails("=file('a.gif').chart([1])").hasMessageContaining(".svg or .png");
    scripts.fails("=file('a.svg').chart([])").hasMessageContaining("no rows");
    scripts.fails("=file('a.svg').chart(['a'])").hasMessageContaining("series of numbers");
    scripts.fails("=file('a.svg').chart([1,'n/a'])").hasMessageContaining("n/a");
    scripts.fails("=file('a.svg').chart@b(to(101))").hasMessageContaining("at most 100 rows");
    scripts.fails("=file('a.svg').chart([1];;9:9)").hasMessageContaining("points wide");
    scripts.fails("=file('a.svg').chart@bs([1])").hasMessageContaining("not both");
    scripts.fails("=file('a.svg').chart([1],~:v,2:v)").hasMessageContaining("are named v");
    assertThat(folder.resolve("a.svg")).hasContent("old");
  }
}
