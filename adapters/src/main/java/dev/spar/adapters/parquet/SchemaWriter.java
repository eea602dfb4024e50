package dev.spar.adapters.parquet;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import dev.spar.core.data.Type;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;

/** Says how each of SPL's types is stored. Everything may be null. */
final class SchemaWriter {
  static final String LIST = "list";
  static final String MEMBER = "element";

  private SchemaWriter() {}

  static void describe(ColumnType type, String name, List<SchemaElement> into) {
    SchemaElement element =
        new SchemaElement(name).setRepetition_type(FieldRepetitionType.OPTIONAL);
    into.add(element);
    if (type.type() == Type.RECORD) {
      element.setNum_children(type.parts().size());
      for (int i = 0; i < type.parts().size(); i++) {
        describe(type.parts().get(i), type.shape().name(i), into);
      }
    } else if (type.type() == Type.SEQUENCE) {
      element.setNum_children(1).setConverted_type(ConvertedType.LIST);
      element.setLogicalType(LogicalType.LIST(new ListType()));
      into.add(
          new SchemaElement(LIST)
              .setRepetition_type(FieldRepetitionType.REPEATED)
              .setNum_children(1));
      describe(type.parts().get(0), MEMBER, into);
    } else {
      scalar(type, element);
    }
  }

  private static void scalar(ColumnType type, SchemaElement element) {
    TimeUnit unit =
        type.isInMicroseconds()
            ? TimeUnit.MICROS(new MicroSeconds())
            : TimeUnit.MILLIS(new MilliSeconds());
    switch (type.type()) {
      case BOOL -> element.setType(BOOLEAN);
      case INT -> element.setType(INT32);
      case LONG -> element.setType(INT64);
      case FLOAT -> element.setType(DOUBLE);
      case BLOB -> element.setType(BYTE_ARRAY);
      case DATE ->
          element
              .setType(INT32)
              .setConverted_type(ConvertedType.DATE)
              .setLogicalType(LogicalType.DATE(new DateType()));
      case TIME ->
          element
              .setType(unit.isSetMICROS() ? INT64 : INT32)
              .setLogicalType(LogicalType.TIME(new TimeType(false, unit)));
      case DATETIME ->
          element
              .setType(INT64)
              .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(false, unit)));
      case INSTANT ->
          element
              .setType(INT64)
              .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
              .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(true, unit)));
      case STRING ->
          element
              .setType(BYTE_ARRAY)
              .setConverted_type(ConvertedType.UTF8)
              .setLogicalType(LogicalType.STRING(new StringType()));
      case DECIMAL -> decimal(type, element);
      default -> element.setType(INT32).setLogicalType(LogicalType.UNKNOWN(new NullType()));
    }
  }

  private static void decimal(ColumnType type, SchemaElement element) {
    element.setConverted_type(ConvertedType.DECIMAL);
    element.setScale(type.scale()).setPrecision(type.precision());
    element.setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
    if (type.precision() == ColumnType.LONG_DIGITS) {
      element.setType(INT64);
    } else {
      element.setType(FIXED_LEN_BYTE_ARRAY).setType_length(type.decimalBytes());
    }
  }
}
