package dev.spar.adapters.xml;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.ScalarsBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.value.IsoDatePattern;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Typing;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes values of XML: an element with children is a record, and a repeated name a sequence. */
public record XmlReader(boolean keepsAttributes, NullWords nullWords, ZoneId zone) {
  /** A record whose one field is the root; or what is at a path such as {@code shelf/book}. */
  public @Nullable Object read(String xml, @Nullable String path) {
    Element root = Element.parse(xml.replaceFirst("^\uFEFF?\\s*", ""));
    List<Element> found =
        List.of(new Element("", Map.of(), Map.of(root.name(), List.of(root)), ""));
    for (String step : path == null ? new String[0] : path.split("/", -1)) {
      if (!step.isBlank()) {
        found = found.stream().flatMap(parent -> parent.named(step.strip()).stream()).toList();
      }
    }
    return found.isEmpty() ? null : oneOrMany(found);
  }

  private @Nullable Object oneOrMany(List<Element> elements) {
    Column values = values(elements);
    Store store = values.store();
    if (elements.size() == 1) {
      return values.get(0);
    }
    return store != null && !values.mayHold(Type.NULL) ? Seq.table(store) : new Seq(values);
  }

  /** The value of each element. Alike elements are converted together, into one store. */
  private Column values(List<Element> elements) {
    List<String> attributes = attributeNames(elements.get(0));
    if (!elements.stream().allMatch(each -> attributeNames(each).equals(attributes))) {
      return oneByOne(elements, this::values);
    }
    return attributes.isEmpty() ? contents(elements) : withAttributes(elements, attributes);
  }

  private List<String> attributeNames(Element element) {
    return keepsAttributes ? List.copyOf(element.attributes().keySet()) : List.of();
  }

  private Column withAttributes(List<Element> elements, List<String> attributes) {
    List<String> names = new ArrayList<>(List.of(elements.get(0).name()));
    List<Column> columns = new ArrayList<>(List.of(contents(elements)));
    for (String name : attributes) {
      names.add(name);
      columns.add(Column.of(elements.stream().map(each -> each.attributes().get(name)).toArray()));
    }
    return records(names, columns, elements.size());
  }

  private Column contents(List<Element> elements) {
    List<String> names = List.copyOf(elements.get(0).children().keySet());
    if (!elements.stream().allMatch(each -> List.copyOf(each.children().keySet()).equals(names))) {
      return oneByOne(elements, this::contents);
    } else if (names.isEmpty()) {
      ScalarsBuilder texts = new ScalarsBuilder();
      elements.forEach(each -> texts.add(typed(each.text())));
      return texts.build();
    } else if (elements.stream().anyMatch(this::isList)) {
      return elements.size() == 1
          ? Column.of(oneOrMany(elements.get(0).named(names.get(0))))
          : oneByOne(elements, this::contents);
    }
    return records(
        names, names.stream().map(name -> field(elements, name)).toList(), elements.size());
  }

  /** Whether it only holds a run of elements that will each carry their own name. */
  private boolean isList(Element element) {
    List<Element> first = element.children().values().iterator().next();
    return element.children().size() == 1
        && first.size() > 1
        && first.stream().noneMatch(child -> attributeNames(child).isEmpty());
  }

  private Column field(List<Element> parents, String name) {
    if (parents.stream().allMatch(parent -> parent.named(name).size() == 1)) {
      return values(parents.stream().map(parent -> parent.named(name).get(0)).toList());
    }
    ColumnBuilder values = new ColumnBuilder(parents.size());
    parents.forEach(parent -> values.add(oneOrMany(parent.named(name))));
    return values.build();
  }

  private static Column oneByOne(List<Element> elements, Function<List<Element>, Column> convert) {
    ColumnBuilder values = new ColumnBuilder(elements.size());
    elements.forEach(each -> values.add(convert.apply(List.of(each)).get(0)));
    return values.build();
  }

  private static Column records(List<String> names, List<Column> columns, int size) {
    return CodedColumn.allOf(new Store(Shape.of(names), columns.toArray(Column[]::new), size));
  }

  private @Nullable Object typed(String text) {
    boolean quoted = text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
    if (quoted) {
      return text.substring(1, text.length() - 1);
    }
    Object value = Typing.fileValue(text, nullWords);
    return value instanceof String
            && IsoDatePattern.parse(text, zone) instanceof ZonedDateTime instant
        ? instant
        : value;
  }
}
