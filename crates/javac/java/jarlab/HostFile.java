package jarlab;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.tools.JavaFileObject;

/**
 * A file that javac reads or writes. Bytes cross to the host as Latin-1 text.
 *
 * <p>{@code SimpleJavaFileObject} would parse a URI for every class of every package that javac looks into.
 */
abstract class HostFile implements JavaFileObject {
    /** A source's place, or a class's name with slashes. */
    final String name;

    HostFile(String name) {
        this.name = name;
    }

    static final class Source extends HostFile {
        final String number;

        Source(String place, int number) {
            super(place);
            this.number = Integer.toString(number);
        }

        @Override
        public Kind getKind() {
            return Kind.SOURCE;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return Host.call("text", number)[0];
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            String stem = name.substring(name.lastIndexOf('/') + 1, name.lastIndexOf('.'));
            return kind == Kind.SOURCE && stem.equals(simpleName);
        }
    }

    static final class OnClassPath extends HostFile {
        OnClassPath(String name) {
            super(name);
        }

        @Override
        public InputStream openInputStream() throws IOException {
            String[] content = Host.call("read", name);
            if (content.length == 0) {
                throw new IOException("it is damaged");
            }
            return new ByteArrayInputStream(content[0].getBytes(StandardCharsets.ISO_8859_1));
        }
    }

    static final class InJdk extends HostFile {
        private final String module;

        InJdk(String module, String name) {
            super(name);
            this.module = module;
        }

        @Override
        public InputStream openInputStream() throws IOException {
            return new FileInputStream(module + "/" + name + ".class");
        }
    }

    static final class Output extends HostFile {
        private final Source source;

        Output(String name, Source source) {
            super(name);
            this.source = source;
        }

        @Override
        public OutputStream openOutputStream() {
            return new ByteArrayOutputStream() {
                @Override
                public void close() {
                    Host.call("class", source.number, name, toString(StandardCharsets.ISO_8859_1));
                }
            };
        }
    }

    @Override
    public Kind getKind() {
        return Kind.CLASS;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public URI toUri() {
        try {
            return new URI("file", "", "/" + name, null);
        } catch (URISyntaxException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return kind == Kind.CLASS && name.substring(name.lastIndexOf('/') + 1).equals(simpleName);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        throw new UnsupportedOperationException();
    }

    @Override
    public InputStream openInputStream() throws IOException {
        throw new UnsupportedOperationException();
    }

    @Override
    public OutputStream openOutputStream() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Reader openReader(boolean ignoreEncodingErrors) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Writer openWriter() {
        throw new UnsupportedOperationException();
    }

    @Override
    public NestingKind getNestingKind() {
        return null;
    }

    @Override
    public Modifier getAccessLevel() {
        return null;
    }

    @Override
    public long getLastModified() {
        return 0;
    }

    @Override
    public boolean delete() {
        return false;
    }
}
