package dev.spar.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.AWTError;
import java.awt.Dimension;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.text.TextUtils;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/** A chart as a picture of so many points. */
public record ChartImage(
    ChartKind kind, ChartData data, @Nullable String title, int width, int height) {
  /** Keeps a picture sharp on a dense screen and on paper. */
  private static final int PIXELS_IN_A_POINT = 2;

  static { // Or else an SVG file would hold only the outlines of turned labels.
    TextUtils.setUseDrawRotatedStringWorkaround(false);
    TextUtils.setDrawStringsWithFontAttributes(false);
  }

  public byte[] png() throws IOException {
    return encode(false);
  }

  public byte[] svg() throws IOException {
    return encode(true);
  }

  private byte[] encode(boolean svg) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      if (svg) {
        writeSvg(out);
      } else {
        writePng(out);
      }
    } catch (AWTError | RuntimeException e) { // As for a missing font, or an axis too long to draw.
      throw new IOException(e.getMessage(), e);
    }
    return out.toByteArray();
  }

  private void writePng(OutputStream out) throws IOException {
    BufferedImage image =
        chart()
            .createBufferedImage(
                width * PIXELS_IN_A_POINT, height * PIXELS_IN_A_POINT, width, height, null);
    try (ImageOutputStream cached = new MemoryCacheImageOutputStream(out)) {
      ImageIO.write(image, "png", cached);
    }
  }

  private void writeSvg(OutputStream out) throws IOException {
    try {
      SVGGeneratorContext context =
          SVGGeneratorContext.createDefault(
              DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
      context.setComment(null);
      context.setPrecision(3);
      SVGGraphics2D canvas = new SVGGraphics2D(context, false);
      canvas.setSVGCanvasSize(new Dimension(width, height));
      chart().draw(canvas, new Rectangle(width, height));
      Element root = canvas.getRoot();
      root.setAttribute("viewBox", "0 0 " + width + " " + height);
      Writer text = new OutputStreamWriter(out, UTF_8);
      TransformerFactory.newDefaultInstance()
          .newTransformer()
          .transform(new DOMSource(root), new StreamResult(text));
      text.flush();
    } catch (ParserConfigurationException | TransformerException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private JFreeChart chart() {
    return Charts.of(kind, data, title, ChartTheme.printed());
  }
}
