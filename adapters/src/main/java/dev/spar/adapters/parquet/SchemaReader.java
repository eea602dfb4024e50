package dev.spar.adapters.parquet;

import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** Turns a footer's flat list of schema elements into {@link Node}s. */
final class SchemaReader {
  static final int DEEPEST = 100;

  private final List<SchemaElement> elements;
  private int next;
  private int columns;

  private SchemaReader(List<SchemaElement> elements) {
    this.elements = elements;
  }

  static Node.Struct read(List<SchemaElement> elements) {
    SchemaReader reader = new SchemaReader(elements);
    return reader.struct(elements.get(reader.next++), 0, 0, 0);
  }

  private Node.Struct struct(SchemaElement group, int defined, int repeated, int depth) {
    List<String> names = new ArrayList<>();
    List<Node> fields = new ArrayList<>();
    for (int i = 0; i < group.getNum_children(); i++) {
      names.add(elements.get(next).getName());
      fields.add(field(defined, repeated, depth + 1));
    }
    return new Node.Struct(Shape.of(names), fields, defined);
  }

  private Node field(int defined, int repeated, int depth) {
    if (depth > DEEPEST) {
      throw new SplException(
          ErrorCode.TOO_DEEP, "a Parquet column is nested more than " + DEEPEST + " deep");
    }
    SchemaElement element = elements.get(next++);
    return switch (element.getRepetition_type()) {
      case REQUIRED -> value(element, defined, repeated, depth);
      case OPTIONAL -> value(element, defined + 1, repeated, depth);
      case REPEATED ->
          new Node.Sequence(
              value(element, defined + 1, repeated + 1, depth), defined, repeated + 1);
    };
  }

  private Node value(SchemaElement element, int defined, int repeated, int depth) {
    if (element.getNum_children() <= 0) {
      Objects.requireNonNull(element.getType());
      return new Node.Leaf(element, columns++, defined, repeated);
    }
    if (element.isSetLogicalType() && element.getLogicalType().isSetVARIANT()) {
      return new Node.Variant(struct(element, defined, repeated, depth));
    }
    SchemaElement child = elements.get(next);
    boolean wraps = element.getNum_children() == 1 && isRepeated(child);
    if (wraps && isList(element) && !isMemberItself(child, element)) {
      next++;
      return new Node.Sequence(field(defined + 1, repeated + 1, depth + 1), defined, repeated + 1);
    }
    return wraps && (isList(element) || isMap(element))
        ? field(defined, repeated, depth + 1)
        : struct(element, defined, repeated, depth);
  }

  /** The format's rules for the two-level lists of older writers. */
  private boolean isMemberItself(SchemaElement child, SchemaElement list) {
    return child.getNum_children() != 1
        || isRepeated(elements.get(next + 1))
        || child.getName().equals("array")
        || child.getName().equals(list.getName() + "_tuple");
  }

  private static boolean isRepeated(SchemaElement element) {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  private static boolean isList(SchemaElement element) {
    return element.getConverted_type() == ConvertedType.LIST
        || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
  }

  private static boolean isMap(SchemaElement element) {
    return element.getConverted_type() == ConvertedType.MAP
        || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
        || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
  }
}
