package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.ByteOutput;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.GroupWriter;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;

/** Makes a file whose pages Apache Parquet encodes, in forms that DuckDB does not write. */
final class LibraryFile {
  private final ByteOutput dictionary = new ByteOutput(0);
  private final ByteOutput pages = new ByteOutput(0);
  private long values;

  private LibraryFile() {}

  static byte[] of(MessageType schema, ParquetProperties properties, List<Group> rows)
      throws IOException {
    Map<ColumnDescriptor, LibraryFile> chunks = new LinkedHashMap<>();
    schema.getColumns().forEach(column -> chunks.put(column, new LibraryFile()));
    ColumnWriteStore store =
        properties.newColumnWriteStore(schema, column -> chunks.get(column).pageWriter());
    RecordConsumer consumer = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(store);
    rows.forEach(new GroupWriter(consumer, schema)::write);
    consumer.flush();
    store.flush();

    ByteOutput file = new ByteOutput(0);
    file.write(ParquetTable.magic());
    RowGroup group = new RowGroup().setNum_rows(rows.size()).setTotal_byte_size(0);
    chunks.forEach((column, chunk) -> group.addToColumns(chunk.writeTo(file, column)));
    List<SchemaElement> elements = new ArrayList<>();
    describe(schema, elements);
    int footerStart = file.size();
    Util.writeFileMetaData(new FileMetaData(1, elements, rows.size(), List.of(group)), file);
    file.write(ParquetTable.trailer(file.size() - footerStart));
    return file.toArray();
  }

  private static void describe(org.apache.parquet.schema.Type type, List<SchemaElement> into) {
    SchemaElement element = new SchemaElement(type.getName());
    into.add(element.setRepetition_type(FieldRepetitionType.valueOf(type.getRepetition().name())));
    if (type.getLogicalTypeAnnotation() != null) {
      element.setConverted_type(type.isPrimitive() ? ConvertedType.UTF8 : ConvertedType.LIST);
    }
    if (type.isPrimitive()) {
      element.setType(physical(type.asPrimitiveType().getPrimitiveTypeName().name()));
      element.setType_length(type.asPrimitiveType().getTypeLength());
    } else {
      element.setNum_children(type.asGroupType().getFieldCount());
      type.asGroupType().getFields().forEach(field -> describe(field, into));
    }
  }

  private static org.apache.parquet.format.Type physical(String name) {
    return org.apache.parquet.format.Type.valueOf(name.equals("BINARY") ? "BYTE_ARRAY" : name);
  }

  private ColumnChunk writeTo(ByteOutput file, ColumnDescriptor column) {
    int size = dictionary.size() + pages.size();
    ColumnMetaData meta =
        new ColumnMetaData(
            physical(column.getPrimitiveType().getPrimitiveTypeName().name()),
            List.of(),
            List.of(column.getPath()),
            CompressionCodec.SNAPPY,
            values,
            1 << 24,
            size,
            file.size());
    file.write(dictionary.toArray());
    file.write(pages.toArray());
    return new ColumnChunk(0).setMeta_data(meta);
  }

  /** A proxy, since the interface has many overloads that differ only in their statistics. */
  private PageWriter pageWriter() {
    return (PageWriter)
        Proxy.newProxyInstance(
            PageWriter.class.getClassLoader(),
            new Class<?>[] {PageWriter.class},
            (proxy, method, arguments) -> {
              switch (method.getName()) {
                case "writeDictionaryPage" -> writeDictionary((DictionaryPage) arguments[0]);
                case "writePage" -> writeFirstVersion(arguments);
                case "writePageV2" -> writeSecondVersion(arguments);
                default -> {}
              }
              return method.getReturnType() == long.class ? 0L : null;
            });
  }

  private void writeDictionary(DictionaryPage page) throws IOException {
    PageHeader header = new PageHeader(PageType.DICTIONARY_PAGE, 0, 0);
    header.setDictionary_page_header(
        new DictionaryPageHeader(page.getDictionarySize(), Encoding.PLAIN));
    write(header, BytesInput.empty(), page.getBytes(), dictionary);
  }

  private void writeFirstVersion(Object[] arguments) throws IOException {
    int count = (int) arguments[1];
    int last = arguments.length - 1;
    DataPageHeader data =
        new DataPageHeader(
            count,
            encoding(arguments[last]),
            encoding(arguments[last - 1]),
            encoding(arguments[last - 2]));
    PageHeader header = new PageHeader(PageType.DATA_PAGE, 0, 0).setData_page_header(data);
    write(header, BytesInput.empty(), (BytesInput) arguments[0], pages);
    values += count;
  }

  private void writeSecondVersion(Object[] arguments) throws IOException {
    BytesInput repetitions = (BytesInput) arguments[3];
    BytesInput definitions = (BytesInput) arguments[4];
    DataPageHeaderV2 data =
        new DataPageHeaderV2(
            (int) arguments[2],
            (int) arguments[1],
            (int) arguments[0],
            encoding(arguments[5]),
            (int) definitions.size(),
            (int) repetitions.size());
    PageHeader header = new PageHeader(PageType.DATA_PAGE_V2, 0, 0).setData_page_header_v2(data);
    write(header, BytesInput.concat(repetitions, definitions), (BytesInput) arguments[6], pages);
    values += data.getNum_values();
  }

  private static Encoding encoding(Object ofLibrary) {
    return Encoding.valueOf(ofLibrary.toString());
  }

  private static void write(PageHeader header, BytesInput levels, BytesInput body, ByteOutput into)
      throws IOException {
    ByteOutput plain = new ByteOutput(0);
    body.writeAllTo(plain);
    byte[] stored = Codecs.compress(CompressionCodec.SNAPPY, plain);
    header.setUncompressed_page_size((int) levels.size() + plain.size());
    Util.writePageHeader(header.setCompressed_page_size((int) levels.size() + stored.length), into);
    levels.writeAllTo(into);
    into.write(stored);
  }
}
