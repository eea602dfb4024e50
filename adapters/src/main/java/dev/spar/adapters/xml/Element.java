package dev.spar.adapters.xml;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * An element of a document.
 *
 * @param children by name, in order of first appearance
 * @param text what it holds if it has no children, else empty
 */
public record Element(
    String name, Map<String, String> attributes, Map<String, List<Element>> children, String text) {
  static final int MAX_DEPTH = 500;
  private static final Pattern OPEN_DTD =
      Pattern.compile("(<\\?[^>]*+>\\s*+)?<!DOCTYPE[^\\[>]*+\\[[^]]*+");

  /** The root of a document. */
  public static Element parse(String xml) {
    if (OPEN_DTD.matcher(xml).matches()) { // The JDK's parser would print a stack trace.
      throw new SplException(ErrorCode.BAD_DATA, "the XML is not well formed: its DTD has no end");
    }
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_REPLACING_ENTITY_REFERENCES, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    try {
      XMLStreamReader in = factory.createXMLStreamReader(new StringReader(xml));
      while (!in.isStartElement()) {
        in.next();
      }
      Element root = read(in, 1);
      while (in.hasNext()) {
        in.next();
      }
      return root;
    } catch (XMLStreamException e) {
      throw malformed(e);
    }
  }

  private static Element read(XMLStreamReader in, int depth) throws XMLStreamException {
    if (depth > MAX_DEPTH) {
      throw new SplException(
          ErrorCode.TOO_DEEP, "the XML is nested too deep: more than " + MAX_DEPTH + " levels");
    }
    String name = qualified(in.getPrefix(), in.getLocalName());
    Map<String, String> attributes = in.getAttributeCount() == 0 ? Map.of() : new LinkedHashMap<>();
    for (int i = 0; i < in.getAttributeCount(); i++) {
      attributes.put(
          qualified(in.getAttributePrefix(i), in.getAttributeLocalName(i)),
          in.getAttributeValue(i));
    }
    Map<String, List<Element>> children = new LinkedHashMap<>();
    StringBuilder text = new StringBuilder();
    for (int event = in.next(); event != XMLStreamConstants.END_ELEMENT; event = in.next()) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        Element child = read(in, depth + 1);
        children.computeIfAbsent(child.name, absent -> new ArrayList<>(1)).add(child);
      } else if (event == XMLStreamConstants.ENTITY_REFERENCE) {
        throw new XMLStreamException(
            "the entity &" + in.getLocalName() + "; is not expanded", in.getLocation());
      } else if (event != XMLStreamConstants.COMMENT && in.hasText()) {
        text.append(in.getText());
      }
    }
    return children.isEmpty()
        ? new Element(name, attributes, Map.of(), text.toString().strip())
        : new Element(name, attributes, children, "");
  }

  private static String qualified(@Nullable String prefix, String name) {
    return prefix == null || prefix.isEmpty() ? name : prefix + ":" + name;
  }

  private static SplException malformed(XMLStreamException failure) {
    String problem = String.valueOf(failure.getMessage()).replaceFirst("(?s).*Message: ", "");
    Location where = failure.getLocation();
    String place =
        where == null
            ? ""
            : " at line " + where.getLineNumber() + ", position " + where.getColumnNumber();
    return new SplException(
        ErrorCode.BAD_DATA, "the XML is not well formed" + place + ": " + problem, failure);
  }

  List<Element> named(String child) {
    return children.getOrDefault(child, List.of());
  }
}
