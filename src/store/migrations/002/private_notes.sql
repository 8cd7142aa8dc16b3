-- All that LightRAG is sent or asked to delete passes through the outbox.
CREATE TRIGGER private_notes_stay BEFORE INSERT ON outbox
    WHEN (SELECT private FROM notes WHERE key = NEW.note)
    BEGIN SELECT RAISE(IGNORE); END;
